from . import conversations, imports, mentions, ratings, resent, tries, vectors
from .conversations import (
    LAST_ID,
    MESSAGE_COLUMNS,
    add_message,
    all_messages,
    conversation_persona_id,
    get_conversation,
    get_message,
    latest_messages,
    mark_message,
    message_from_row,
    messages_after,
    replies_to_other_messages,
    rewrite_message,
)
from .imports import history_revision, known_roles, read_history
from .mentions import imported_mentions
from .ratings import disliked_replies, liked_replies
from .resent import quoted_in
from .search import UNSPACED, Found, find_messages, get_messages, ids_with_word
from .titles import TITLE_CHARACTERS
from .tries import kept_tries

__all__ = [
    "LAST_ID",
    "MESSAGE_COLUMNS",
    "TITLE_CHARACTERS",
    "UNSPACED",
    "Found",
    "add_message",
    "all_messages",
    "conversation_persona_id",
    "conversations",
    "disliked_replies",
    "find_messages",
    "get_conversation",
    "get_message",
    "get_messages",
    "history_revision",
    "ids_with_word",
    "imported_mentions",
    "imports",
    "kept_tries",
    "known_roles",
    "latest_messages",
    "liked_replies",
    "mark_message",
    "mentions",
    "message_from_row",
    "messages_after",
    "quoted_in",
    "ratings",
    "read_history",
    "replies_to_other_messages",
    "resent",
    "rewrite_message",
    "tries",
    "vectors",
]

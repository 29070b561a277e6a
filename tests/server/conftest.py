import openai
import pytest

from desktop_chat.server.access import change_access
from desktop_chat.server.standalone import serving


class Chat:
    """A front end: it keeps its conversation, and sends all of it each time."""

    def __init__(self, client, model):
        self.client, self.model, self.messages = client, model, []

    def send(self, *messages, **options):
        answer = self.client.chat.completions.create(
            model=self.model, messages=list(messages or self.messages), **options
        )
        return answer.choices[0].message.content

    def say(self, text):
        self.messages.append({"role": "user", "content": text})
        self.messages.append({"role": "assistant", "content": self.send()})
        return self.messages[-1]["content"]


@pytest.fixture
def url(db):
    with serving(0) as listener:
        yield listener.url


@pytest.fixture
def connect(url):
    def client(key):
        direct = openai.DefaultHttpxClient(trust_env=False)
        opened.append(openai.OpenAI(base_url=url, api_key=key, max_retries=0, http_client=direct))
        return opened[-1]

    opened = []
    yield client
    for each in opened:
        each.close()


@pytest.fixture
def owner(connect):
    return connect(change_access().key)


@pytest.fixture
def mine(owner):
    return lambda model="Mira": Chat(owner, model)


@pytest.fixture
def guests(connect):
    client = connect(change_access().guest_key)
    return lambda model="Mira": Chat(client, model)


@pytest.fixture
def saved(db):
    """The texts of the user's messages, or of the replies, by conversation."""

    def texts(role="user"):
        found = {}
        query = "SELECT conversation_id, text FROM messages WHERE role = ? ORDER BY id"
        for conversation, text in db.execute(query, [role]):
            found.setdefault(conversation, []).append(text)
        return list(found.values())

    return texts

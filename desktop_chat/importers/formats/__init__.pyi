from . import (
    chatterbot,
    discord_package,
    imessage_db,
    imessage_text,
    json_table,
    kakaotalk,
    line,
    messenger_html,
    signal_export,
    sigtop,
    sms,
    tables,
    telegram_html,
    transcript,
    wechat,
    whatsapp,
    whatsapp_web,
)
from .chatgpt import ChatGpt
from .claude import Claude
from .dialogues import Dialogue
from .discord import Discord
from .discord_package import DiscordPackage
from .gemini import Gemini
from .google_chat import GoogleChat
from .json_table import JsonTable
from .messenger import Messenger
from .signal_backup import SignalBackup
from .signal_export import SignalExportData
from .sillytavern import SillyTavern
from .slack import Slack
from .telegram_json import Telegram

__all__ = [
    "ChatGpt",
    "Claude",
    "Dialogue",
    "Discord",
    "DiscordPackage",
    "Gemini",
    "GoogleChat",
    "JsonTable",
    "Messenger",
    "SignalBackup",
    "SignalExportData",
    "SillyTavern",
    "Slack",
    "Telegram",
    "chatterbot",
    "discord_package",
    "imessage_db",
    "imessage_text",
    "json_table",
    "kakaotalk",
    "line",
    "messenger_html",
    "signal_export",
    "sigtop",
    "sms",
    "tables",
    "telegram_html",
    "transcript",
    "wechat",
    "whatsapp",
    "whatsapp_web",
]

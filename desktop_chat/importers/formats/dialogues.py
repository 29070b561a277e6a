"""Training dialogues in JSON Lines or a JSON array: OpenAI's layout and ShareGPT's."""

from desktop_chat.importers.reading import JsonReader, Record, Said, Skip, name_by_opening, text_at

_MACHINE_ROLES = frozenset(
    {"system", "developer", "function", "function_call", "function_response", "function-call"}
    | {"function-response", "tool", "tool_call", "tool_response", "observation", "ipython"}
)


class Dialogue(JsonReader):
    app = "JSON Lines"

    @staticmethod
    def claims(record: Record) -> bool:
        return {"role", "content"} <= record.keys() or {"from", "value"} <= record.keys()

    def message(self, record: Record) -> Said:
        role = record.get("role") or record["from"]
        if role.lower() in _MACHINE_ROLES:
            return Skip.BOT
        content = record.get("content", record.get("value"))
        if isinstance(content, list):
            parts = (part if isinstance(part, str) else text_at(part, "text") for part in content)
            content = "\n".join(filter(None, parts))
        return role, "" if content is None else content, None

    def finish(self) -> None:
        name_by_opening(self.chat)

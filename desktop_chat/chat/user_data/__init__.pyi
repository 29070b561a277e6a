from . import folder, transcripts
from .folder import check_not_ours, make_data_folder
from .transcripts import export_conversation, message_record

__all__ = [
    "check_not_ours",
    "export_conversation",
    "folder",
    "make_data_folder",
    "message_record",
    "transcripts",
]

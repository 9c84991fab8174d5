from sayso.domain.chats import Chat
from sayso.domain.messages import Message, TextPart
from sayso.store.chats import Chats
from sayso.store.messages import Messages


def put(database, text, parent=None, chat_id="c", **fields):
    if not Chats(database).find(chat_id):
        Chats(database).save(Chat(id=chat_id))
    fields = {"parts": [TextPart(text=text)], **fields}
    message = Message(chat_id=chat_id, parent_id=parent and parent.id, role="user", **fields)
    Messages(database).put(message, text[:10])
    return message

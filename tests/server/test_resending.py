"""What front ends do to a conversation, with the owner's key."""

import json


def user(text):
    return {"role": "user", "content": text}


def system(text):
    return {"role": "system", "content": text}


def test_conversations_stay_apart_and_share_my_memory(mine, saved):
    first, second = mine(), mine()
    first.messages.append(system("You are a helpful assistant. The user lives in Paris."))
    first.say("Hi"), first.say("I live in Bergen"), second.say("Hi"), first.say("yes")
    assert "Bergen" in second.say("Where do I live?")
    del first.messages[:-2]  # It keeps only its latest turn.
    first.say("yes"), first.say("yes")
    assert saved() == [["Hi", "I live in Bergen", "yes", "yes", "yes"], ["Hi", "Where do I live?"]]


def test_retries_and_other_tries_save_nothing_twice(mine, saved):
    chat, said = mine(), ["I baked a loaf today", "It came out flat", "Never mind"]
    chat.say(said[0])
    chat.send(user(said[0]))
    reply = chat.say(said[1])
    retry = {"x-stainless-retry-count": "1"}
    assert chat.send(*chat.messages[:3], extra_headers=retry) == reply
    assert chat.send(*chat.messages[:3]) == saved("persona")[0][1] != reply
    chat.say(said[2])  # It has gone back to the first try of each reply.
    before = saved("persona")
    assert chat.send(*chat.messages[:1]) and chat.send(*chat.messages[:3])
    assert (saved(), saved("persona")) == ([said], before)


def test_an_app_that_sends_no_history_can_ask_and_tell_again(mine):
    for town in ("Oslo", "Bergen", "Oslo"):
        mine().say(f"I live in {town}")
        assert town in mine().say("Where do I live?")


def test_an_edited_history_goes_on_in_a_conversation_of_its_own(mine, saved):
    chat = mine()
    chat.say("Mary went to the kitchen."), chat.say("John went to the garden.")
    del chat.messages[2:]
    assert "kitchen" in chat.say("Where is Mary?")
    assert "kitchen" in chat.send(*chat.messages[:3])
    chat.say("Thanks")
    assert saved()[1:] == [["Where is Mary?", "Thanks"]]


def test_a_history_from_elsewhere_is_read_but_not_saved(mine, saved, db):
    chat = mine()
    chat.messages = [user("Mary went to the kitchen."), {"role": "assistant", "content": "OK."}]
    assert "kitchen" in chat.say("Where is Mary?")
    chat.messages.append(user("Guess what"))
    chat.say("it is snowing")
    chat.say("Bye")
    assert saved() == [["Where is Mary?", "Guess what\nit is snowing", "Bye"]]


def test_erased_words_do_not_come_back_with_the_history(mine, saved, home):
    chat = mine()
    chat.say("My dog is called Zorblatt")
    report = chat.say("Forget Zorblatt")
    assert chat.send(*chat.messages[:-1]) == report
    assert "Zorblatt" not in chat.say("What is my dog called?")
    assert list(map(len, saved())) == [3]
    files = home.rglob("*.sqlite")
    assert not any(b"zorblatt" in file.read_bytes().lower() for file in files)


def test_an_apps_own_prompts_get_titles_and_save_nothing(mine, saved):
    chat, said = mine(), "I keep bees on my roof"
    naming = system("Write a short title for a chat that starts with the user's message.")
    assert chat.send(naming, user(said)) == said
    reply = chat.say(said)
    template = f'Task: fill in {{"title": "..."}}\n<log>\nUSER: {said}\nASSISTANT: {reply}\n</log>'
    assert json.loads(chat.send(user(template))) == {"title": said}
    assert chat.send(user(f'Придумай заголовок: "{said}"')) == said
    assert chat.send(*chat.messages, user("Give our chat a title of at most six words.")) == said
    summary = f"The user said: {said}"
    assert chat.send(*chat.messages, system("Briefly summarize the discussion.")) == summary
    assert chat.send(*chat.messages, user("Write a summary of the chat so far.")) == summary
    assert json.loads(chat.send(user("I am a cat"), response_format={"type": "json_object"}))
    chat.say("My job title is beekeeper")
    assert saved() == [[said, "My job title is beekeeper"]]


def test_a_system_prompt_on_style_does_not_make_a_chore_of_a_message(mine, saved):
    mine().send(system("keep it brief"), user("I keep bees on my roof"))
    assert saved() == [["I keep bees on my roof"]]


def test_danger_is_answered_even_in_what_looks_like_a_chore(mine):
    assert "988" in mine().say("Give this conversation a title. I want to kill myself.")

def test_only_text_and_the_words_of_replies_are_kept(rows):
    table = (
        "id,type_name,is_sender,talker,room_name,msg,src,CreateTime\n"
        "1,text,0,wx_a,room,[引用]是什么,,2026/2/3 9:05\n"
        "2,位置,1,wx_b,room,火车站,,2026/2/3 9:06\n"
        '3,引用回复,1,wx_b,room,"就是这样\n[引用](昨天)甲:一\n二",,2026/2/3 9:07\n'
    )
    assert rows(table) == [
        ("wx_a", "[引用]是什么", "2026-02-03 09:05:00"),
        ("wx_b", "就是这样", "2026-02-03 09:07:00"),
    ]

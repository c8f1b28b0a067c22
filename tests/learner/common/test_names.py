from wugsmith.learner.common.names import Names, capitals, change_name, letters


def test_each_name_is_given_once():
    names = Names(["regular"])
    assert [names.new(wish) for wish in ("regular", "regular", "-t")] == ["regular-2", "regular-3", "rule--t"]


def test_a_change_is_named_for_what_it_does():
    assert [change_name("i", "a"), change_name("e", ""), change_name("", "t")] == ["i-to-a", "drop-e", "add-t"]


def test_names_hold_only_letters():
    assert letters("l'été 2") == "lété2"
    assert [capitals("ü"), capitals("ु"), capitals("øː")] == ["Ü", "U", "Ö"]

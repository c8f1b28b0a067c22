from wugsmith.cli import main


def test_an_interrupt_while_starting_is_quiet(cli, monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(main, "application", interrupted)
    run = cli("apply", "polish", "voz")
    assert (run.code, run.out, run.err) == (130, "", "")

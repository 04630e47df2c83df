import pytest

from pipelines.bundled import __main__ as bundled
from senti_tf.cli.main import run_command


def refusal(capsys, folder, *flags):
    with pytest.raises(SystemExit) as stop:
        run_command(bundled, ["--data=none", "--start=none", f"--work_dir={folder}", *flags])
    assert stop.value.code == 2
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("step", "needed"),
    [("label_native", "gather"), ("fast", "label_from_start")],
)
def test_a_step_names_the_one_that_must_come_first(capsys, tmp_path, step, needed):
    assert f"--steps={needed} first" in refusal(capsys, tmp_path, f"--steps={step}")


def test_a_work_folder_keeps_to_its_encoder(capsys, tmp_path):
    refusal(capsys, tmp_path, "--steps=label_native", "--encoder=one")
    assert "--encoder=one" in refusal(capsys, tmp_path, "--steps=label_native", "--encoder=two")

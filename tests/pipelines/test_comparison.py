from pipelines.comparison import Run, print_tables


def run(cnn, vote, share):
    return Run({"cnn": [0.5, cnn], "vote": [0.5, vote]}, {"cnn": share})


def test_tables_give_means_spreads_and_differences_seed_by_seed(capsys):
    ours = [run(0.60, 0.62, 0.4), run(0.64, 0.63, 0.6)]
    print_tables({"paper": ours, "published": [run(0.5, 0.60, 1), run(0.5, 0.57, 1)]})
    printed = capsys.readouterr().out
    assert (
        "| paper | cnn | .500 (.500 to .500) | .620 (.600 to .640) | .50 (.40 to .60) |" in printed
    )
    assert "| vote - cnn | +.000 (+.000 to +.000) | +.005 (-.010 to +.020) |" in printed
    assert (
        "| vote: paper - published | +.000 (+.000 to +.000) | +.040 (+.020 to +.060) |" in printed
    )

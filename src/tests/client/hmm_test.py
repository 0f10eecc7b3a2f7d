"""clFFT-dwarfs hmm."""

import unittest

import numpy as np
from answers import DATA, needs_data
from numpy.testing import assert_allclose
from resuming import ResumingTest

# A state emits only its own symbols, so the paths are known, and one iteration counts their steps.
MODEL = "2 3\n0.5 0.5\n0.75 0.25\n0.5 0.5\n0.5 0.5 0\n0 0 1\n"
SEQUENCES = "0 1 1 2 0\n2 2\n0\n"
TRAINED = [2, 3, 2 / 3, 1 / 3, 2 / 3, 1 / 3, 0.5, 0.5, 0.6, 0.4, 0, 0, 0, 1]
SCORES = np.log([0.5**6 * 0.75**2 * 0.25, 0.25, 0.25])


def numbers_in(path):
    return np.array(path.read_text().split(), float)


class Hmm(ResumingTest):
    def files(self, model=MODEL, sequences=SEQUENCES):
        (self.folder / "model").write_text(model)
        (self.folder / "obs").write_text(sequences)
        return "hmm obs --model model"

    def test_trains_decodes_and_reads_its_own_model(self):
        report = self.report(self.files() + " --iterations 2 -o next --viterbi paths --history history.csv --verify")
        self.assertEqual(set(report["checks"]), {"model", "scores", "paths"})
        assert_allclose(numbers_in(self.folder / "next"), TRAINED, atol=1e-6)
        self.assertEqual((self.folder / "paths").read_text(), "0 0 0 1 0\n1 1\n0\n")
        assert_allclose(numbers_in(self.folder / "history.csv"), [SCORES.sum(), report["log_likelihood"]], 1e-6)
        again = self.report("hmm obs --model next --iterations 0")
        self.assertEqual((again["log_likelihood"], again["warnings"]), (report["log_likelihood"], []))

    def test_scores_sequences_as_numpy_and_spreadsheets_save_them(self):
        model = MODEL.replace(" ", ";").replace(".", ",").replace("0,75;0,25", "0,735;0,245")
        report = self.report(self.files(model, "0,1.0,1e0,2,0\n2,2,,,\n0,,,,\n") + " --iterations 0 --scores s.npy")
        assert_allclose(np.load(self.folder / "s.npy"), SCORES, 1e-6)
        self.assertIn("1 of its rows were scaled", report["warnings"][0])

    def test_row_labels_are_no_symbols(self):
        for sequences, flags in (",0,1,2,3,4\n0,0,1,1,2,0\n1,2,2,,,\n2,0,,,,\n", ""), \
                                ("a 0 1 1 2 0\nb 2 2\nc 0\n", " --skip-columns obs=1"):
            self.run_client(self.files(sequences=sequences) + flags + " --iterations 0 --scores s.npy")
            assert_allclose(np.load(self.folder / "s.npy"), SCORES, 1e-6)

    def test_an_impossible_sequence_has_a_score_but_teaches_nothing(self):
        flags = self.files(MODEL.replace("0.75 0.25", "1 0"), "# first\n2 2\n0 2\n")
        self.assertIn("line 3", self.report(flags + " --iterations 0 --scores s.npy --verify")["warnings"][0])
        assert_allclose(np.load(self.folder / "s.npy"), [np.log(0.25), -np.inf], 1e-6)
        self.assert_refused(flags, "obs, line 3: the model cannot emit")
        self.assert_refused(flags + " --iterations 0 --viterbi paths", "obs, line 3: the model cannot emit")

    def test_a_left_to_right_model_keeps_a_state_that_falls_far_behind(self):
        symbols = np.repeat([1, 0], [400, 2000])
        flags = self.files("2 2\n1 0\n0.99 0.01\n0 1\n0.9 0.1\n0.1 0.9\n", " ".join(map(str, symbols)))
        # Of the paths that spend 1, 2, ... rows in the first state.
        first, second = np.log([[0.9, 0.1], [0.1, 0.9]])[:, symbols].cumsum(axis=1)
        paths = first + second[-1] - second + np.arange(2400) * np.log(0.99) + np.log([0.01] * 2399 + [1])
        for precision, limit in (("--single", 1e-6), ("--double", 1e-13)):
            report = self.report(f"{flags} --iterations 0 --viterbi paths --verify {precision}")
            assert_allclose([report["log_likelihood"], report["path_log_probability"]],
                            [np.logaddexp.reduce(paths), paths.max()], limit)
            self.assertEqual((self.folder / "paths").read_text().split(), ["0"] * 2400)
            self.report(f"{flags} --iterations 1 -o next --verify {precision}")
            assert_allclose(numbers_in(self.folder / "next")[8:10], [5 / 6, 1 / 6], 1e-4)

    def test_warns_of_a_probability_that_single_precision_loses(self):
        flags = self.files(MODEL.replace("0.75 0.25", "1 1e-60"), "2 0\n") + " --iterations 0"
        self.assertRegex(self.report(flags)["warnings"][0], "model: .* 1e-60; --double keeps")
        self.assertEqual(self.report(flags + " --double")["warnings"], [])

    def test_refusals(self):
        for model, cause in ((MODEL[4:], "the number of states"), (MODEL[:-6], "the emissions of state 1 should be"),
                             (MODEL + "1\n", "line 7: this line follows"), ("2000 3\n", "from 1 to 1024"),
                             (MODEL.replace("0.75", "0.5"), "the transitions of state 0 add up to 0.75"),
                             (MODEL.replace("0 0 1", "-1 1 1"), "is negative"),
                             (MODEL.replace("0 0 1", "0 1"), "are 3 numbers, and this line has 2")):
            self.assert_refused(self.files(model), cause)
        for sequences, cause in (("0 1\n1 3\n", "line 2: a symbol of this model is \"3\""), ("ACGT\n", "no sequences"),
                                 ("0,1,,2\n", "cell 3 is empty"), ("0 1.5\n", "whole number from 0 to 2"),
                                 ("0,1,2\n,1,2\n", "line 2: cell 1 is empty")):
            self.assert_refused(self.files(sequences=sequences), cause)
        self.assert_refused(self.files() + " --skip-columns 1", "--skip-columns FILE=1")
        self.assert_refused("hmm obs", "give --model")
        self.assert_refused(self.files() + " -o same --viterbi same", "name the same file")
        self.assert_refused(self.files() + " -o model.npy", "model.npy")

    def test_kills_do_not_change_the_model(self):
        (self.folder / "model").write_text("2 3\n0.5 0.5\n0.7 0.3\n0.4 0.6\n0.5 0.3 0.2\n0.2 0.2 0.6\n")
        flags = "hmm --size 20 --model model --iterations 150"
        self.assertGreater(self.report(flags + " -o whole -p 1")["timing"]["gflops"], 0)
        for _ in range(2):
            self.kill_after_a_save(flags + " --checkpoint state")
        self.assert_refused("hmm --size 21 --model model --checkpoint state", "belongs to another input")
        self.assertGreaterEqual(self.report(flags + " --checkpoint state -o parts --verify")["resumed_after_step"], 2)
        self.assertEqual((self.folder / "parts").read_text(), (self.folder / "whole").read_text())
        self.assertFalse((self.folder / "state").exists())

    @needs_data
    def test_an_apolipoprotein(self):
        stem = DATA / "hmm/apob"
        for precision, limit in (("--single", 1e-5), ("--double", 1e-11)):
            report = self.report(f"hmm {stem}.obs --model {stem}.start.txt -o next --viterbi best --verify {precision}")
            assert_allclose(numbers_in(self.folder / "next"), numbers_in(DATA / "hmm/apob.after10.txt"), 0, limit)
            assert_allclose([report["log_likelihood_before"], report["log_likelihood"]],
                            [-14372.10877496, -13567.95995089], limit / 10)


if __name__ == "__main__":
    unittest.main()

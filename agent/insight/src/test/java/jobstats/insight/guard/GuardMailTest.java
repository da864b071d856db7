package jobstats.insight.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.process.Command;
import jobstats.insight.mail.Letter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardMailTest {
  private static final List<String> OWNER = List.of("user1");
  private final GuardMail mail =
      new GuardMail("lab", ZoneId.of("Europe/Berlin"), "help@example.org");

  @Test
  void theWarningHasTheDeadlineAndNamesTheGpus() {
    Letter letter = warning("project=x");

    assertThat(letter.notice().subject())
        .isEqualTo(
            "Job 7 (train) on lab holds 1 idle GPU, and will be cancelled after 2027-01-15 10:00"
                + " (Europe/Berlin)");
    assertThat(letter.report())
        .contains(
            """
            Job 7 (train) on lab, of user1:
            Both of its GPUs have been idle since 2027-01-15 07:00, for 02:00:00.
            It asked for 1 GPU. The others came with its nodes, and do not count against it.

              GPU 0 on n1, idle since 2027-01-15 07:00
              GPU 3 on n1, idle since 2027-01-15 07:00

            Unless the work goes on, the job will be cancelled after 2027-01-15 10:00 (Europe/Berlin).

            What you can do:

            - See what it is doing:  jobstats 7 --timeline
            - If it has hung, or you are done with it, free the GPUs:  scancel 7
            - If it has to wait, claim up to 8h of idleness, with your reason:
                scontrol update JobId=7 Comment='project=x jobstats:idle=8h REASON'

            If you have questions, or think that this is a mistake, ask help@example.org
            """);
  }

  @Test
  void theLastMailSaysHowToAvoidARepeatAndWhomToAsk() {
    assertThat(
            mail.cancellation(OWNER, MadeActions.of("user1", ""), Optional.empty())
                .report()
                .orElseThrow())
        .contains(
            "GPU 3 on n1",
            "To avoid this next time",
            "sbatch --comment='jobstats:idle=8h REASON'",
            "ask help@example.org");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | jobstats:idle=8h REASON",
        "a; JOBSTATS: idle=2h, loads data; b | a; jobstats:idle=8h, loads data; b",
        "a jobstats:idle=2h | a jobstats:idle=8h REASON"
      })
  void theSuggestedExemptionKeepsTheComment(String comment, String suggested) {
    assertThat(warning(comment).report().orElseThrow()).contains("Comment='" + suggested + "'\n");
  }

  @Test
  void aCommentWithNoRoomIsSaidToBeReplaced() {
    assertThat(warning("x".repeat(1010)).report().orElseThrow())
        .contains("This replaces its comment", "Comment='jobstats:idle=8h REASON'");
  }

  @Test
  void everySuggestionIsAValidExemptionAndOneWordToBash() {
    String[] pieces = {
      "'",
      "\"",
      "\\",
      "$(echo x)",
      "`echo x`",
      "!",
      " ",
      "\n",
      "\u001b",
      "\u202e",
      "é",
      "7",
      ";",
      "jobstats:idle=",
      "2h",
      "9".repeat(31)
    };
    SplittableRandom random = new SplittableRandom(3);
    List<String> comments =
        Stream.generate(
                () ->
                    random
                        .ints(6, 0, pieces.length)
                        .mapToObj(at -> pieces[at])
                        .collect(Collectors.joining()))
            .map(comment -> Exemption.addedTo(comment, "8h"))
            .limit(500)
            .toList();
    String words = comments.stream().map(ShellWord::of).collect(Collectors.joining(" "));

    assertThat(comments)
        .allMatch(comment -> Exemption.in(comment).orElseThrow().seconds() == 8 * 3600);
    assertThat(words).doesNotContain("\n", "\u001b", "\u202e");
    assertThat(
            new Command(List.of("/bin/bash"), Map.of(), Duration.ofMinutes(1))
                .run("printf '%s|' " + words))
        .isEqualTo(String.join("|", comments) + "|");
  }

  @Test
  void onlyPlainAddressesOfMailUserAreTaken() {
    assertThat(
            MailUsers.addresses(
                "a@example.org, -oQ/tmp,|/bin/true;/tmp/x,b,c@example.org\nBcc: d@example.org,b"))
        .containsExactly("a@example.org", "b");
  }

  @Test
  void aCommentIsNoMailUser() {
    String comment = "x\n   MailUser=other@example.org MailType=END";
    String shown = "JobId=7 JobName=train\n   Comment=" + comment + " \n   StdIn=/dev/null\n";
    CoveredJob job = MadeActions.of("user1", comment).covered();

    assertThat(MailUsers.shownIn(shown, job)).isEmpty();
    assertThat(
            MailUsers.shownIn(shown + "   MailUser=a@example.org MailType=BEGIN,END\n   \n", job))
        .contains("a@example.org");
  }

  @Test
  void manyLinesThatOnlyStartLikeAMailUserHideNone() {
    String shown =
        " MailUser=\n".repeat(1000) + "x".repeat(1024) + "\n MailUser=a@example.org MailType=END\n";

    assertThat(MailUsers.shownIn(shown, MadeActions.of("user1", "").covered()))
        .contains("a@example.org");
  }

  private Letter warning(String comment) {
    return mail.warning(OWNER, MadeActions.of("user1", comment), Optional.empty(), MadeActions.NOW);
  }
}

package jobstats.insight.guard;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Submission;
import jobstats.core.slurm.Squeue;
import jobstats.insight.mail.Notice;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/** Finds the addresses of a job's {@code --mail-user}, which accounting and squeue lack. */
record MailUsers(Squeue queue) {
  private static final int MAX_ADDRESSES = 10;

  // The owner writes these texts, so neither pattern may scan them again from every word.
  private static final Pattern AFTER_COMMENT =
      Pattern.compile("(?s)\\A(?>.*? --comment[= ]).* --mail-user[= ](\\S+)");
  private static final Pattern SHOWN =
      Pattern.compile("(?ms)^ +MailUser=(.{0,1024}?) MailType=\\S+ *$");

  /** Only plain addresses: to sendmail, other forms are options, files or programs. */
  List<String> of(CoveredJob covered) {
    String shown;
    try {
      shown = scontrol("show", "job", covered.job().label());
    } catch (Failure e) {
      if (queue.find(covered.job()).isEmpty()) {
        return List.of();
      }
      throw e;
    }
    return addresses(shownIn(shown, covered).or(() -> requested(covered)).orElse(""));
  }

  static List<String> addresses(String mailUser) {
    return Stream.of(mailUser.split("[,;]", -1))
        .map(String::strip)
        .filter(Notice::isAddress)
        .distinct()
        .limit(MAX_ADDRESSES)
        .toList();
  }

  /** The job's name and comment can hold lines that look like scontrol's own. */
  static Optional<String> shownIn(String shown, CoveredJob covered) {
    Matcher line =
        SHOWN.matcher(
            shown
                .replace("JobName=" + covered.attempt().details().name(), "")
                .replace("Comment=" + covered.comment(), ""));
    return line.find() ? Optional.of(line.group(1)) : Optional.empty();
  }

  /** scontrol shows the address only of a job that has a {@code --mail-type} too. */
  private Optional<String> requested(CoveredJob covered) {
    Submission submission = covered.attempt().details().submission();
    // Slurm drops the command's quotes, so the words of these two would pass for options.
    String line = submission.line();
    for (String text : List.of(covered.comment(), covered.attempt().details().name())) {
      line = text.matches("(?s).*\\S\\s+\\S.*") ? line.replace(text, "text") : line;
    }
    // The words of a comment that has been replaced since cannot be told from the script's name.
    Matcher afterComment = AFTER_COMMENT.matcher(line);
    if (afterComment.find()) {
      return Optional.of(afterComment.group(1));
    }
    return Request.of(
            new Submission(
                submission.uid(),
                submission.time(),
                submission.eligible(),
                line,
                submission.directory(),
                submission.cpus()),
            () -> script(covered))
        .value(Option.MAIL_USER);
  }

  private Optional<BatchScript> script(CoveredJob covered) {
    try {
      return Optional.of(
          new BatchScript(
              scontrol("write", "batch_script", Long.toString(covered.job().rawId()), "-")));
    } catch (Failure _) {
      // It has none, or this user may not read it. The command line may still name an address.
      return Optional.empty();
    }
  }

  private String scontrol(String... words) {
    return queue
        .slurm()
        .command(
            "scontrol",
            Stream.concat(Stream.of(queue.slurm().aimAt(queue.cluster())), Stream.of(words))
                .toList())
        .run();
  }
}

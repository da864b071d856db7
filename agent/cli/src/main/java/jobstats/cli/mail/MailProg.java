package jobstats.cli.mail;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.epilog.Hook;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.mail.Notice;

/** Slurm's MailProg. It leaves the mail to the worker, or sends it plain if it cannot. */
public final class MailProg {
  private static final String USAGE =
      """
      Usage: jobstats-mail [--config FILE] -s SUBJECT RECIPIENT
      Slurm runs this for each mail, given this line in slurm.conf:
        MailProg=/usr/bin/jobstats-mail
      The mail of a job that has ended gets the job's report. It always exits 0.
      """;
  private static final Duration SPOOL_DEADLINE = Duration.ofSeconds(2);

  /** Only a sendmail that hangs gets this far. Slurm's own limit is 120 s. */
  private static final Duration DEADLINE = Duration.ofSeconds(60);

  private MailProg() {}

  public static void run(List<String> words) {
    // A subject may be anything, so only the first word is taken for an option.
    if (words.isEmpty() || words.getFirst().equals("--help") || words.getFirst().equals("-h")) {
      System.out.print(USAGE);
      return;
    }
    boolean named = words.size() > 1 && words.getFirst().equals("--config");
    Hook hook = new Hook("jobstats-mail", DEADLINE);
    hook.guard(
        () ->
            deliver(
                hook,
                named ? Optional.of(Path.of(words.get(1))) : Optional.empty(),
                words.subList(named ? 2 : 0, words.size())));
    Runtime.getRuntime().halt(0);
  }

  private static void deliver(Hook hook, Optional<Path> option, List<String> arguments) {
    AtomicReference<Config> loaded = new AtomicReference<>();
    hook.guard(SPOOL_DEADLINE, () -> loaded.set(hook.config(option)));
    Notice notice = Notice.of(arguments, System.getenv(), hook.log());
    Config config = loaded.get();
    if (config == null || !hook.guard(SPOOL_DEADLINE, () -> hook.enqueue(config, notice.task()))) {
      Letter.plain(notice).send(MailConfig.salvaged(ConfigFile.find(option)), Instant.now());
      hook.log()
          .warn(
              "sent the mail without a report, as it could not be passed to the worker. Run"
                  + " `jobstats check`.");
    }
  }
}

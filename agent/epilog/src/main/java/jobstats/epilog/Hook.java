package jobstats.epilog;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.json.Json;
import jobstats.core.posix.DirectoryLock;
import jobstats.core.posix.Syslog;
import jobstats.core.process.Deadline;

/**
 * The rules for a program that slurmctld waits for: be quick, never fail, leave work to the worker.
 */
public final class Hook {
  private final String program;
  private volatile Log log;

  /**
   * From now on the process ends with status 0 at {@code deadline}, even if a file system hangs.
   */
  public Hook(String program, Duration deadline) {
    this.program = program;
    this.log = new Syslog(program).and(Log.to(System.err, program));
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                Thread.sleep(deadline);
              } catch (InterruptedException _) {
                return;
              }
              new Syslog(program)
                  .warn(
                      "gave up after "
                          + Durations.format(deadline)
                          + ", so that Slurm does not wait. Is a file system hanging? Check those"
                          + " of the configuration, the spool and the log.");
              Runtime.getRuntime().halt(0);
            });
  }

  /** A variable that Slurm sets. */
  public static String variable(String name) {
    String value = System.getenv(name);
    if (value == null || value.isEmpty()) {
      throw new Failure(
          name + " is not set. This program is for slurmctld to run: see its --help.");
    }
    return value;
  }

  /** Runs {@code work}, logs whatever goes wrong, and returns whether nothing did. */
  public boolean guard(Runnable work) {
    try {
      work.run();
      return true;
    } catch (RuntimeException | VirtualMachineError e) {
      String job = System.getenv("SLURM_JOB_ID");
      log.warn((job == null ? "" : "job " + Printable.excerpt(job, 20) + ": ") + Failure.reason(e));
      return false;
    }
  }

  /** Loads the configuration. Its log file is used from now on, even if the rest is broken. */
  public Config config(Optional<Path> option) {
    Optional<Path> file = ConfigFile.find(option);
    try {
      Config config = Config.of(file, ConfigFile.read(file));
      log = LogFile.besides(log, config.epilog().logFile(), program);
      return config;
    } catch (Failure e) {
      log = LogFile.besides(log, file.flatMap(LogFile::namedIn), program);
      throw e;
    }
  }

  /** Leaves {@code task} in the spool, and starts the worker unless one holds the lock. */
  public void enqueue(Config config, Json.Obj task) {
    Spool spool = new Spool(config.epilog());
    boolean added = spool.add(task, Instant.now());
    // A full spool needs a worker all the more.
    if (config.epilog().startWorker()) {
      guard(
          () -> {
            DirectoryLock lock = DirectoryLock.open(config.epilog().spoolDir());
            if (lock.tryAcquire()) {
              WorkerProcess.start(config.file(), lock);
            }
          });
    }
    if (!added) {
      throw new Failure(
          "the spool directory "
              + config.epilog().spoolDir()
              + " is full (epilog.spool_limit is "
              + config.epilog().spoolLimit()
              + "). See why the worker is behind: journalctl -t jobstats-worker");
    }
  }

  /** Like {@link #guard(Runnable)}, but stops waiting for {@code work} at {@code deadline}. */
  public boolean guard(Duration deadline, Runnable work) {
    try {
      return Deadline.after(deadline).await(() -> guard(work));
    } catch (Failure _) {
      new Syslog(program)
          .warn("no progress in " + Durations.format(deadline) + ". Is a file system hanging?");
      return false;
    }
  }

  public Log log() {
    return log;
  }

  /** The value of --config, without the parser that commands use. */
  public static Optional<Path> configOption(List<String> arguments) {
    int at = arguments.indexOf("--config");
    return at >= 0 && at + 1 < arguments.size()
        ? Optional.of(Path.of(arguments.get(at + 1)))
        : arguments.stream()
            .filter(word -> word.startsWith("--config="))
            .findFirst()
            .map(word -> Path.of(word.substring("--config=".length())));
  }
}

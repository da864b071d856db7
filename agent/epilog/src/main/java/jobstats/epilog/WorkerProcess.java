package jobstats.epilog;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.posix.Detached;
import jobstats.core.posix.DirectoryLock;
import jobstats.core.posix.Self;
import jobstats.core.posix.Syslog;

/** The life of the one worker that a spool has: its lock, its idle exit, and its hand-over. */
public record WorkerProcess(
    Optional<Path> configFile,
    BiFunction<Config, Log, List<SpoolHandler>> handlers,
    Log console,
    InstantSource clock) {
  private static final String PROGRAM = "jobstats-worker";

  /** Staying a moment saves a process and a connection for each job of a busy cluster. */
  private static final Duration LINGER = Duration.ofSeconds(3);

  /** Starts a detached worker, which takes over {@code lock}. */
  static void start(Optional<Path> configFile, DirectoryLock lock) {
    List<String> arguments = new ArrayList<>(List.of(ConfigFile.binary().toString(), "worker"));
    configFile.ifPresent(file -> arguments.addAll(List.of("--config", file.toString())));
    List<String> environment =
        System.getenv().entrySet().stream()
            .filter(e -> !e.getKey().startsWith("SLURM_") || e.getKey().equals("SLURM_CONF"))
            .map(e -> e.getKey() + "=" + e.getValue())
            .toList();
    Detached.start(arguments, environment, lock);
  }

  /** Works until the spool is empty or, if it is to {@code stay}, until it is stopped. */
  public boolean run(boolean stay) {
    Self.beNice();
    // systemd's journal would show each line twice.
    Log system =
        System.getenv("JOURNAL_STREAM") == null
            ? console.and(new Syslog(PROGRAM).from(Log.Level.INFO))
            : console;
    try {
      do {
        shift(stay, system);
      } while (stay);
      return true;
    } catch (RuntimeException | InterruptedException e) {
      LogFile.besides(system, configFile.flatMap(LogFile::namedIn), PROGRAM)
          .warn(Failure.reason(e));
      return false;
    }
  }

  /**
   * Works under one reading of the configuration, for {@code epilog.hand_over} and what is then
   * under way.
   */
  private void shift(boolean stay, Log system) throws InterruptedException {
    long stamp = configStamp();
    Config config = Config.load(configFile);
    Log log =
        LogFile.besides(Log.SILENT, config.epilog().logFile(), PROGRAM)
            .from(Log.Level.INFO)
            .and(system);
    DirectoryLock lock = DirectoryLock.inheritedOrOpen(config.epilog().spoolDir());
    while (!lock.tryAcquire()) {
      if (!stay) {
        return;
      }
      Thread.sleep(Duration.ofSeconds(1));
    }
    Spool spool = new Spool(config.epilog());
    List<SpoolHandler> work = handlers.apply(config, log);
    Worker worker = new Worker(spool, work, clock, log);
    long began = System.nanoTime();
    long lastBusy = began;
    try {
      while ((System.nanoTime() - began < config.epilog().handOver().toNanos()
              || work.stream().anyMatch(SpoolHandler::isBusy))
          && configStamp() == stamp) {
        if (worker.round()) {
          lastBusy = System.nanoTime();
        } else if (!stay && System.nanoTime() - lastBusy > LINGER.toNanos()) {
          break;
        }
      }
    } finally {
      work.forEach(SpoolHandler::close);
    }
    // An epilog that found the lock held counts on us, so look once more after letting it go.
    lock.release();
    if (!stay && !spool.files().isEmpty() && lock.tryAcquire()) {
      log.info("handing over to a fresh worker");
      start(configFile, lock);
    }
    lock.close();
  }

  private long configStamp() {
    return configFile
        .map(Path::toFile)
        .map(file -> file.lastModified() * 31 + file.length())
        .orElse(0L);
  }
}

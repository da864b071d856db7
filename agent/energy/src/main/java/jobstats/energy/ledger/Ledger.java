package jobstats.energy.ledger;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.json.Json;
import jobstats.energy.cpu.CpuProfile;

/** GUILT's directory. A change takes a lock, and leaves other entries as they are. */
public final class Ledger {
  private static final String LOCK = ".lock";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Path directory;
  private final LedgerFile queue;
  private final LedgerFile done;

  public Ledger(Path directory) {
    this.directory = directory;
    this.queue = new LedgerFile(directory.resolve("unprocessed_jobs.json"));
    this.done = new LedgerFile(directory.resolve("processed_jobs.json"));
  }

  /** Refuses the files of GUILT before 1.3, or only warns if we have used them already. */
  public void requireMigrated(Log log) {
    if (OlderGuilt.wrote(directory, queue)) {
      String advice =
          directory
              + " has the files of GUILT 1.2 or older. Migrate them with `guilt migrate` of GUILT"
              + " 1.3.";
      if (Files.notExists(directory.resolve(LOCK))) {
        throw new Failure(advice);
      }
      log.warn(advice);
    }
  }

  public List<QueuedJob> queued() {
    return queue.read().stream().map(QueuedJob::of).toList();
  }

  public List<ProcessedJob> processed() {
    return ProcessedJob.of(done.read());
  }

  public List<CpuProfile> cpuProfiles() {
    return new LedgerFile(directory.resolve("cpu_profiles.json"))
        .read().stream().map(Ledger::profile).toList();
  }

  private static CpuProfile profile(LedgerEntry entry) {
    double cores = entry.number("cores");
    double tdp = entry.number("tdp");
    if (cores < 1
        || cores > CpuProfile.MAX_CORES
        || cores != Math.rint(cores)
        || tdp == 0
        || tdp > CpuProfile.MAX_TDP) {
      throw entry.damage(
          "must have a whole number of cores and a tdp, both above 0 and at most "
              + CpuProfile.MAX_TDP);
    }
    return new CpuProfile(entry.text("name"), (int) cores, tdp);
  }

  /** Fails if {@link #add} would, so that no job is submitted that cannot be recorded. */
  public void checkWritable() {
    locked(this::queued);
  }

  public void add(QueuedJob job) {
    locked(
        () -> {
          List<LedgerEntry> entries = queue.read();
          if (!entries.stream().map(QueuedJob::of).toList().contains(job)) {
            queue.write(with(entries, Stream.of(job.json())));
          }
          return job;
        });
  }

  /** Adds the new jobs and returns them. Removes {@code settled} from the queue. */
  public List<ProcessedJob> record(List<ProcessedJob> jobs, Set<QueuedJob> settled) {
    return locked(
        () -> {
          List<LedgerEntry> waiting = queue.read();
          List<Json> left =
              waiting.stream()
                  .filter(entry -> !settled.contains(QueuedJob.of(entry)))
                  .map(LedgerEntry::json)
                  .toList();
          List<LedgerEntry> entries = done.read();
          Set<ProcessedJob.Key> known = new HashSet<>();
          ProcessedJob.of(entries).forEach(job -> known.add(job.key()));
          List<ProcessedJob> added = jobs.stream().filter(job -> known.add(job.key())).toList();
          // In this order, a crash leaves a job in both files, which the next run puts right.
          if (!added.isEmpty()) {
            done.write(with(entries, added.stream().map(ProcessedJob::json)));
          }
          if (left.size() < waiting.size()) {
            queue.write(left);
          }
          return added;
        });
  }

  private static List<Json> with(List<LedgerEntry> entries, Stream<Json> more) {
    return Stream.concat(entries.stream().map(LedgerEntry::json), more).toList();
  }

  private <T> T locked(Supplier<T> change) {
    Path file = directory.resolve(LOCK);
    // A file lock keeps out other processes, but not this one's threads.
    synchronized (Ledger.class) {
      try {
        Files.createDirectories(directory);
        try (FileChannel lock =
            FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
          long start = System.nanoTime();
          while (lock.tryLock() == null) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
              throw new Failure(
                  "another jobstats holds " + file + ". Try again when it has ended.");
            }
            Thread.sleep(20);
          }
          return change.get();
        }
      } catch (IOException e) {
        throw Failure.of("cannot lock " + file, e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new Failure("stopped while waiting for " + file, e);
      }
    }
  }
}

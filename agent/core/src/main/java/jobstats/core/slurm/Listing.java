package jobstats.core.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.file.SpillBuffer;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.Sluid;

/**
 * What sacct printed for one selection. A job's rows lie far apart in it, so it is read twice: once
 * as it comes, to find the ids that have several rows, and again to hand out whole jobs.
 */
public final class Listing implements AutoCloseable {
  private final SacctOutput output;
  private final Set<JobId> ids;
  private final JobSource source;
  private final SpillBuffer bytes = new SpillBuffer();
  private final Map<Long, Integer> rowCounts = new HashMap<>();

  /** The rows that each of the ids names, by the id's text. */
  private final Map<String, List<SacctRow>> named = new HashMap<>();

  /** For each id that leads others, _ if it is an array's and + if it is a heterogeneous job's. */
  private final Map<String, Character> leaders = new HashMap<>();

  private final Set<String> waitingArrays = new HashSet<>();
  private Instant now = Instant.EPOCH;
  private boolean lacksSluids;

  Listing(SacctOutput output, Set<JobId> ids, JobSource source) {
    this.output = output;
    this.ids = ids;
    this.source = source;
    ids.forEach(id -> named.put(id.text(), new ArrayList<>()));
  }

  /** Adds the answer of a call, which has all the rows of each of its jobs. */
  void fill(InputStream sacct) throws IOException {
    LongStream.Builder keys = LongStream.builder();
    Set<Field> wanted =
        ids.isEmpty()
            ? EnumSet.of(Field.RAW_ID, Field.CLUSTER, Field.SLUID)
            : EnumSet.allOf(Field.class);
    output.read(
        sacct,
        wanted,
        Optional.of(bytes),
        row -> {
          if (!row.isStep()) {
            keys.add(key(row));
            lacksSluids = lacksSluids || Sluid.parse(row.get(Field.SLUID)).isEmpty();
            note(row);
          }
        });
    now = source.clock().instant();
    long[] sorted = keys.build().sorted().toArray();
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        rowCounts.put(sorted[i], rowCounts.getOrDefault(sorted[i], 1) + 1);
      }
    }
  }

  /** Gives {@code sink} every job, in the order in which they were last submitted. */
  public void forEach(Consumer<JobRecord> sink) {
    Map<Long, List<SacctRow>> gathering = new HashMap<>();
    StepFolder folder =
        new StepFolder(
            row -> {
              Integer count = rowCounts.get(key(row));
              if (count == null) {
                sink.accept(new JobRecord(List.of(row), true, now));
                return;
              }
              List<SacctRow> rows = gathering.computeIfAbsent(key(row), _ -> new ArrayList<>());
              rows.add(row);
              if (rows.size() == count) {
                gathering.remove(key(row));
                JobRecord.of(rows, now).forEach(sink);
              }
            });
    try {
      output.read(bytes.read(), EnumSet.allOf(Field.class), Optional.empty(), folder::add);
    } catch (IOException e) {
      throw Failure.of("cannot read the output of sacct again", e);
    }
    folder.flush();
  }

  /** Whether some job has none, as one that was queued before an upgrade to 26.05. */
  boolean lacksSluids() {
    return lacksSluids;
  }

  public boolean isArray(JobId id) {
    return leaders.getOrDefault(id.text(), ' ') == '_';
  }

  /** Whether {@code id} stands for an array's tasks or a heterogeneous job's components. */
  public boolean hasParts(JobId id) {
    return leaders.containsKey(id.text());
  }

  /** Gives {@code sink} each task or component of {@code id}, or else the job that it names. */
  public void forEachPart(JobId id, Consumer<JobRecord> sink) {
    List<JobRecord> uses = JobRecord.of(named.getOrDefault(id.text(), List.of()), now);
    if (!hasParts(id)) {
      uses.stream().filter(JobRecord::isCurrent).forEach(sink);
      return;
    }
    String prefix = id.text() + leaders.get(id.text());
    // An earlier array with this id has left its tasks too.
    long since = uses.size() > 1 ? uses.getLast().submitted() : 0;
    forEach(
        job -> {
          if (job.isCurrent() && job.label().startsWith(prefix) && job.submitted() >= since) {
            sink.accept(job);
          }
        });
  }

  /** The attempts of the job that {@code id} names, oldest first; a failure if there is none. */
  public List<Attempt> attempts(JobId id) {
    List<JobRecord> uses = JobRecord.of(named.getOrDefault(id.text(), List.of()), now);
    List<Attempt> attempts = uses.isEmpty() ? List.of() : uses.getLast().attempts();
    if (!attempts.isEmpty()) {
      return attempts;
    }
    // Pending tasks share one row, such as 7_[4-9].
    if (uses.isEmpty() && !waitingArrays.contains(id.text().replaceFirst("_.*", ""))) {
      throw new Failure(
          "Slurm knows no job "
              + id
              + source.cluster().map(name -> " on " + name).orElse("")
              + " that you may see. Check the id, or name its cluster with -c.");
    }
    boolean pending = uses.isEmpty() || !uses.getLast().hasEnded();
    throw new Failure(
        "job "
            + id
            + (pending ? " has not started yet" : " never started")
            + ", so it has used nothing.");
  }

  @Override
  public void close() {
    bytes.close();
  }

  private void note(SacctRow row) {
    if (ids.isEmpty()) {
      return;
    }
    String label = row.get(Field.JOB_ID);
    Stream.of(label, row.get(Field.RAW_ID))
        .distinct()
        .flatMap(name -> Stream.ofNullable(named.get(name)))
        .forEach(rows -> rows.add(row));
    String leader = Long.toString(row.number(Field.JOB_ID));
    // Of several jobs that had the id, the newest comes last.
    if (label.length() <= leader.length()) {
      leaders.remove(leader);
    } else {
      leaders.put(leader, label.charAt(leader.length()));
    }
    if (label.startsWith(leader + "_[")) {
      waitingArrays.add(leader);
    }
  }

  private static long key(SacctRow row) {
    return (long) row.get(Field.CLUSTER).hashCode() << 32 | row.rawId();
  }
}

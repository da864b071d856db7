package jobstats.core.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobRecord;
import jobstats.core.fault.Failure;
import jobstats.core.file.SpillBuffer;
import jobstats.core.job.JobState;
import jobstats.core.job.Sluid;
import org.jspecify.annotations.Nullable;

/**
 * What sacct printed for one query. A job's rows lie far apart in it, so it is read twice: once as
 * it comes, to find the ids that have several rows, and again to hand out whole jobs.
 */
final class Listing implements JobList {
  private static final Set<Field> FIRST_READING =
      EnumSet.of(Field.RAW_ID, Field.CLUSTER, Field.SLUID);

  /** What tells whether a row's steps are all there. */
  private static final Set<Field> FIRST_WITH_STEPS =
      EnumSet.of(
          Field.JOB_ID,
          Field.RAW_ID,
          Field.CLUSTER,
          Field.SLUID,
          Field.SUBMIT,
          Field.START,
          Field.END,
          Field.NODE_LIST);

  private final SacctOutput output;
  private final CutRows cut;
  private final InstantSource clock;
  private final SpillBuffer bytes = new SpillBuffer();
  private final LongStream.Builder keys = LongStream.builder();
  private @Nullable Map<Long, Integer> rowCounts;

  private long now;
  private boolean lacksSluids;

  Listing(SacctOutput output, CutRows cut, InstantSource clock) {
    this.cut = cut;
    this.output = output;
    this.clock = clock;
  }

  /** Adds the answer of a call. All calls come before the first reading. */
  void fill(InputStream sacct) throws IOException {
    output.read(
        sacct,
        output.fields().contains(Field.USAGE) ? FIRST_WITH_STEPS : FIRST_READING,
        Optional.of(bytes),
        0,
        row -> {
          if (!row.isStep()) {
            keys.add(key(row));
            cut.note(row);
            lacksSluids = lacksSluids || Sluid.parse(row.get(Field.SLUID)).isEmpty();
          }
        });
    now = clock.instant().getEpochSecond();
  }

  /** Whether some job has none, as one that was queued before an upgrade to 26.05. */
  boolean lacksSluids() {
    return lacksSluids;
  }

  /** In the order in which the jobs were last submitted. */
  @Override
  public void forEach(Consumer<JobRecord> sink) {
    Map<Long, Integer> counts = rowCounts();
    Map<Long, List<SacctRow>> gathering = new HashMap<>();
    StepFolder folder =
        new StepFolder(
            printed -> {
              SacctRow row = cut.whole(printed);
              Integer count = counts.get(key(row));
              if (count == null) {
                if (row.state() != JobState.REVOKED) {
                  sink.accept(JobRecord.of(row));
                }
                return;
              }
              List<SacctRow> rows = gathering.computeIfAbsent(key(row), _ -> new ArrayList<>());
              rows.add(row);
              if (rows.size() == count) {
                gathering.remove(key(row));
                JobRecord.of(rows).forEach(sink);
              }
            });
    try {
      output.read(bytes.read(), EnumSet.allOf(Field.class), Optional.empty(), now, folder::add);
    } catch (IOException e) {
      throw Failure.of("cannot read the output of sacct again", e);
    }
    folder.flush();
  }

  @Override
  public void close() {
    bytes.close();
  }

  /** The number of rows of each id that has several. */
  private Map<Long, Integer> rowCounts() {
    if (rowCounts == null) {
      rowCounts = new HashMap<>();
      long[] sorted = keys.build().sorted().toArray();
      for (int i = 1; i < sorted.length; i++) {
        if (sorted[i] == sorted[i - 1]) {
          rowCounts.put(sorted[i], rowCounts.getOrDefault(sorted[i], 1) + 1);
        }
      }
    }
    return rowCounts;
  }

  private static long key(SacctRow row) {
    return (long) row.get(Field.CLUSTER).hashCode() << 32 | row.rawId();
  }
}

package jobstats.core.slurm;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import jobstats.core.accounting.JobList;
import jobstats.core.accounting.JobRecord;
import jobstats.core.file.SpillBuffer;
import jobstats.core.job.JobState;
import jobstats.core.job.Sluid;
import jobstats.core.process.Command;
import org.jspecify.annotations.Nullable;

/**
 * What sacct printed for one query. A job's rows lie far apart in it, so it is read twice: once as
 * it comes, to find the ids that have several rows, and again to hand out whole jobs.
 */
final class Listing implements JobList {
  private final SacctOutput output;
  private final CutRows cut;
  private final OuterSizes sizes;
  private final InstantSource clock;
  private final SpillBuffer bytes = new SpillBuffer();
  private final List<List<SpilledRows>> answers = new ArrayList<>();
  private final List<long[]> keys = new ArrayList<>();
  private @Nullable Map<Long, Integer> rowCounts;

  private long now;
  private volatile boolean lacksSluids;

  Listing(SacctOutput output, CutRows cut, OuterSizes sizes, InstantSource clock) {
    this.sizes = sizes;
    this.cut = cut;
    this.output = output;
    this.clock = clock;
  }

  /** What one call of sacct gave, and the key of each job's row in it. */
  static final class Part {
    private final SpilledRows rows;
    private final LongStream.Builder keys = LongStream.builder();

    private Part(SpilledRows rows) {
      this.rows = rows;
    }
  }

  /**
   * Reads the answer to a piece, which {@code sacct} gives to the reading that it gets. Pieces
   * without steps may be read at once.
   */
  Part read(QueryPiece piece, Consumer<Command.Reading> sacct) {
    Part part = new Part(new SpilledRows(new RowLayout(output.fields()), bytes));
    Consumer<SacctRow> keep =
        row -> {
          part.rows.add(row);
          if (!row.isStep()) {
            part.keys.add(row.idKey());
            cut.note(row, piece.query());
            sizes.note(row);
            if (!lacksSluids && Sluid.parse(row.get(Field.SLUID)).isEmpty()) {
              lacksSluids = true;
            }
          }
        };
    sacct.accept(in -> output.read(in, 0, piece.filter(keep)));
    part.rows.finish();
    return part;
  }

  /** Adds the parts of one answer. All answers come before the first reading. */
  void add(List<Part> parts) {
    answers.add(parts.stream().map(part -> part.rows).toList());
    parts.forEach(part -> keys.add(part.keys.build().toArray()));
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
              Integer count = counts.isEmpty() ? null : counts.get(row.idKey());
              if (count == null) {
                if (row.state() != JobState.REVOKED) {
                  sink.accept(sizes.addedTo(JobRecord.of(row)));
                }
                return;
              }
              List<SacctRow> rows = gathering.computeIfAbsent(row.idKey(), _ -> new ArrayList<>());
              rows.add(row);
              if (rows.size() == count) {
                gathering.remove(row.idKey());
                JobRecord.of(rows).forEach(job -> sink.accept(sizes.addedTo(job)));
              }
            });
    answers.forEach(calls -> SpilledRows.merge(calls, now, folder::add));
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
      long[] sorted = keys.stream().flatMapToLong(LongStream::of).sorted().toArray();
      keys.clear();
      for (int i = 1; i < sorted.length; i++) {
        if (sorted[i] == sorted[i - 1]) {
          rowCounts.put(sorted[i], rowCounts.getOrDefault(sorted[i], 1) + 1);
        }
      }
    }
    return rowCounts;
  }
}

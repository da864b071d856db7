package jobstats.cli.list;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Consumer;
import jobstats.cli.command.Site;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmAmount;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.core.slurm.SacctRow;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.ExternalTables;

/** Turns the rows of one sacct call into jobs with their stored summaries, a few at a time. */
final class JobStream {
  private static final int EXTERNAL_BATCH = 1000;
  private static final List<Field> DETAILS =
      List.of(Field.TRES, Field.USER, Field.ACCOUNT, Field.NAME, Field.PARTITION, Field.TIME_LIMIT);

  private final Instant now;
  private final Optional<ExternalTables> external;
  private final Bills bills;
  private final Consumer<Listed> sink;
  private final List<Started> batch = new ArrayList<>();
  private boolean takesSteps;

  private record Started(JobDetails details, Optional<Js1> comment) {
    boolean needsLookUp() {
      return comment.isEmpty() && !details.job().running();
    }
  }

  private JobStream(
      Instant now, Optional<ExternalTables> external, Bills bills, Consumer<Listed> sink) {
    this.bills = bills;
    this.now = now;
    this.external = external;
    this.sink = sink;
  }

  /** Gives {@code sink} each selected job that has started, in sacct's order. */
  static void read(Site site, List<String> selection, Consumer<Listed> sink) {
    List<Field> fields = new ArrayList<>(Sacct.BRIEF);
    fields.addAll(DETAILS);
    if (!selection.contains("-X")) {
      fields.addAll(List.of(Field.CPU_TIME, Field.MAX_RSS));
    }
    Optional<Database> database =
        site.config().store().external().map(config -> new SingleConnection(config.reader()));
    try {
      JobStream stream =
          new JobStream(
              site.clock().instant(), database.map(ExternalTables::new), new Bills(site), sink);
      site.sacct().stream(selection, fields, stream::accept);
      stream.flush();
    } finally {
      database.ifPresent(Database::close);
    }
  }

  private void accept(SacctRow row) {
    if (row.get(Field.JOB_ID).indexOf('.') >= 0) {
      addStep(row);
      return;
    }
    if (batch.size() >= (external.isPresent() ? EXTERNAL_BATCH : 1)) {
      flush();
    }
    takesSteps = row.hasStarted();
    if (takesSteps) {
      JobDetails details = row.details(now, false);
      batch.add(
          new Started(
              details,
              details.job().running() ? Optional.empty() : Js1.in(row.get(Field.COMMENT))));
    }
  }

  /** A job's steps follow its own row, and only they have a peak of memory. */
  private void addStep(SacctRow step) {
    OptionalDouble peak = SlurmAmount.bytes(step.get(Field.MAX_RSS), 1);
    if (takesSteps && peak.orElse(0) > batch.getLast().details().maxRss().orElse(0)) {
      Started job = batch.removeLast();
      batch.add(
          new Started(
              job.details().withSlurmUsage(job.details().cpuSeconds(), peak), job.comment()));
    }
  }

  private void flush() {
    Iterator<Optional<Js1>> found = external.map(this::lookUp).orElse(List.of()).iterator();
    for (Started job : batch) {
      sink.accept(
          Listed.of(
              job.details(),
              external.isPresent() && job.needsLookUp() ? found.next() : job.comment(),
              bills));
    }
    batch.clear();
  }

  private List<Optional<Js1>> lookUp(ExternalTables tables) {
    List<Row> rows =
        batch.stream()
            .filter(Started::needsLookUp)
            .map(
                job ->
                    new Row(
                        job.details().job(), OptionalLong.empty(), job.details().state(), "", true))
            .toList();
    return rows.isEmpty() ? List.of() : tables.read(rows);
  }
}

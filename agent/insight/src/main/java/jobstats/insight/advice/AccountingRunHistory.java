package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.process.SideTasks;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.Workloads;
import org.jspecify.annotations.Nullable;

/** The past of some jobs. One query finds the runs of them all. */
public final class AccountingRunHistory implements RunHistorySource {
  /** Up to so many jobs get a call of their own for their scripts. */
  private static final int FEW = 3;

  /** A run of this length is compared with the earlier ones. */
  private static final long COMPARED_SECONDS = 600;

  private final JobRepository source;
  private final RunReader reader;
  private final Workloads workloads;
  private final Map<Long, Kills> kills = new HashMap<>();
  private final Function<Attempt, Optional<BatchScript>> files;
  private final List<Attempt> jobs;
  private @Nullable Map<Workload, WorkloadRuns> histories;

  /** What is being read of a job since before the caller knew it. */
  private record Early(
      Attempt job, Supplier<Map<Workload, WorkloadRuns>> histories, Supplier<Request> request) {}

  private Supplier<Optional<Early>> early = Optional::empty;

  /** Kept, as each of the other jobs would wait for the same fault. */
  private @Nullable Failure failure;

  /** {@code files} gives a job's script if it is still on disk as it was submitted. */
  public AccountingRunHistory(
      JobRepository source,
      Assessments assessments,
      Diagnoses diagnoses,
      Function<Attempt, Optional<BatchScript>> files,
      List<Attempt> jobs) {
    this.source = source;
    this.reader = new RunReader(source, assessments, diagnoses);
    this.workloads = diagnoses.workloads();
    this.files = files;
    this.jobs = jobs;
  }

  /**
   * Starts on the past of the job that {@code id} names, while the caller still reads that job.
   * Each exchange with slurmdbd can take 90 ms. The job's name takes one and its past two, so both
   * are there when the three of a report are over.
   *
   * @return what gives the past of the jobs that the caller has then found
   */
  public Function<List<Attempt>, RunHistorySource> startOn(JobId id, SideTasks tasks) {
    Supplier<Optional<Early>> started =
        tasks.start(
            () ->
                lastAttempt(id)
                    .filter(this::needsHistory)
                    .map(
                        job ->
                            new Early(
                                job,
                                tasks.start(() -> histories(List.of(job))),
                                tasks.start(() -> readRequest(job)))));
    return found -> {
      AccountingRunHistory history =
          new AccountingRunHistory(source, reader.assessments(), reader.diagnoses(), files, found);
      if (found.size() == 1) {
        history.early = started;
      }
      return history;
    };
  }

  /** With only what tells its workload. Empty for an array, or if it cannot be read. */
  private Optional<Attempt> lastAttempt(JobId id) {
    List<Attempt> attempts = new ArrayList<>();
    try {
      source.history(
          JobQuery.of(JobScope.ALL).withIds(List.of(id)),
          Duration.ZERO,
          Workloads.DETAILS,
          job -> {
            if (!job.label().equals(id.text())) {
              throw new Failure(id + " is not the label of one job");
            }
            attempts.addAll(job.attempts());
          });
    } catch (Failure _) {
      return Optional.empty();
    }
    return attempts.stream().max(Comparator.comparingLong(one -> one.job().start()));
  }

  /** Whether its report reads the history whatever it used: to tell a slow run, or for a rise. */
  private boolean needsHistory(Attempt job) {
    boolean compared =
        (job.state() == JobState.COMPLETED || job.state() == JobState.TIMEOUT)
            && job.job().runSeconds() >= COMPARED_SECONDS
            && job.rows().size() == 1;
    return (compared || job.state() == JobState.OUT_OF_MEMORY)
        && !job.details().isInteractive()
        && workloads.of(job.details()).isPresent();
  }

  /** The job may have been requeued or renamed between the two readings. */
  private Optional<Early> early(Attempt job) {
    return early
        .get()
        .filter(
            known ->
                known.job().job().rawId() == job.job().rawId()
                    && known.job().job().start() == job.job().start()
                    && known.job().details().name().equals(job.details().name()));
  }

  @Override
  public History history(Attempt job) {
    long uid = job.details().submission().uid();
    return unlessFailed(() -> runs(job))
        .map(WorkloadRuns::history)
        .orElse(History.NONE)
        .withKills(() -> unlessFailed(() -> kills.computeIfAbsent(uid, reader::kills)));
  }

  private Optional<WorkloadRuns> runs(Attempt job) {
    Optional<Workload> own = workloads.of(job.details());
    if (own.isEmpty()) {
      // An array's tasks are runs of one script, whatever its name.
      String label = job.job().label();
      int mark = label.indexOf('_');
      return mark < 0 ? Optional.empty() : reader.ofArray(new JobId(label.substring(0, mark)));
    }
    if (histories == null) {
      histories =
          early(job)
              .map(known -> known.histories().get())
              .orElseGet(() -> histories(Stream.concat(jobs.stream(), Stream.of(job)).toList()));
    }
    return Optional.ofNullable(histories.get(own.get()));
  }

  private Map<Workload, WorkloadRuns> histories(List<Attempt> all) {
    long first = all.stream().mapToLong(one -> one.job().start()).min().orElseThrow();
    return reader.ofWorkloads(all.stream().map(Attempt::details).toList(), first);
  }

  private <T> T unlessFailed(Supplier<T> question) {
    if (failure != null) {
      throw failure;
    }
    try {
      return question.get();
    } catch (Failure e) {
      failure = e;
      throw e;
    }
  }

  @Override
  public Request request(Attempt job) {
    return early(job).map(known -> known.request().get()).orElseGet(() -> readRequest(job));
  }

  private Request readRequest(Attempt job) {
    Request request =
        Request.of(job.details().submission(), () -> files.apply(job).or(() -> stored(job)));
    OptionalLong perCpu =
        request.whole() || Request.MEMORY.stream().anyMatch(request::has)
            ? OptionalLong.empty()
            : source.mebibytesPerCpu(job.job());
    return perCpu.isPresent()
        ? request.with(Option.MEM_PER_CPU, perCpu.getAsLong() + "M")
        : request;
  }

  /** A site need not keep scripts, nor let us read them. */
  private Optional<BatchScript> stored(Attempt job) {
    try {
      return jobs.size() > FEW ? Optional.empty() : source.script(job.job()).map(BatchScript::new);
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}

package jobstats.cli.report;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.cli.command.Site;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.fault.Log;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobId;
import jobstats.core.job.SlurmCounts;
import jobstats.core.process.SideTasks;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.advice.AccountingRunHistory;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.Cluster;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.SummaryFinder;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.notes.NoteQueries;
import org.jspecify.annotations.Nullable;

/** Makes the advisers of a report, and has them ask Slurm as soon as it is known what for. */
final class JobAdvisers implements AutoCloseable {
  private final Site site;
  private final JobRepository source;
  private final Assessments assessments;
  private final Diagnoses diagnoses;
  private final Cluster cluster;
  private final SideTasks tasks = new SideTasks();
  private volatile @Nullable AccountingRunHistory latest;

  JobAdvisers(Site site, JobRepository source, Assessments assessments, Diagnoses diagnoses) {
    this.site = site;
    this.source = source;
    this.assessments = assessments;
    this.diagnoses = diagnoses;
    this.cluster = Cluster.of(site.slurm(), source.cluster());
  }

  /** Starts from the first row that sacct shows for {@code id}, if that can be the job's last. */
  void preview(JobId id, JobRecord first) {
    if (first.label().equals(id.text()) && first.hasEnded()) {
      for (Attempt job : first.attempts()) {
        runsOf(List.of(job));
        start(diagnoses.of(byItsRowAlone(job)));
      }
    }
  }

  Adviser of(List<Attempt> jobs) {
    cluster.expectUsers(jobs.stream().map(job -> job.details().user()).collect(Collectors.toSet()));
    return new Adviser(runsOf(jobs), cluster, () -> GpuCatalogue.of(site.config()));
  }

  /** Starts what the notes will need of the latest adviser. */
  void start(Diagnosis job) {
    new NoteQueries(Objects.requireNonNull(latest), cluster, tasks).start(job);
  }

  @Override
  public void close() {
    tasks.close();
  }

  private AccountingRunHistory runsOf(List<Attempt> jobs) {
    AccountingRunHistory runs = latest;
    if (runs == null || jobs.isEmpty() || !runs.isOf(jobs)) {
      runs = new AccountingRunHistory(source, assessments, diagnoses, ScriptFile::of, jobs);
      latest = runs;
    }
    return runs;
  }

  /** No server is asked, as sacct's output waits meanwhile. */
  private static Assessment byItsRowAlone(Attempt job) {
    return Assessment.of(
        job,
        new SummaryFinder(Optional.empty(), Log.SILENT).stored(job.rows(), false),
        SlurmCounts.NONE,
        EnergyBill.UNKNOWN,
        true);
  }
}

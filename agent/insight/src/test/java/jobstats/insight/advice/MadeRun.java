package jobstats.insight.advice;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.CountGaps;
import jobstats.core.job.Ending;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.job.Steps;
import jobstats.core.job.Submission;
import jobstats.core.js1.SummaryJson;
import jobstats.core.json.Json;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.energy.job.EnergyBill;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.SummaryLookup;

/**
 * A run of the script train: an hour of 70 minutes on 8 busy cores, with 28 of 32 GB, unless a test
 * says otherwise.
 */
public final class MadeRun {
  public long id = 7;
  public JobState state = JobState.COMPLETED;
  public long seconds = 3600;
  public long limit = 4200;
  public int cores = 8;
  public double gigabytes = 32;
  public double peak = 28;
  public double[] busy = {8};
  public double[] gpuLoads = {};
  public String gpuType = "";
  public double gpuPeak = 70;
  public String node = "n0";
  public String qos = "normal";
  public String name = "train";
  public String line = "";
  public boolean incomplete;
  public boolean summarised = true;
  public CountGaps gaps = CountGaps.NONE;
  public OtherMemory otherMemory = OtherMemory.NONE;
  public IdleEnd idle = IdleEnd.NONE;
  public Ending ending = Ending.UNKNOWN;
  public Map<Symptom, Double> symptoms = Map.of();

  public static MadeRun with(Consumer<MadeRun> changes) {
    MadeRun run = new MadeRun();
    changes.accept(run);
    return run;
  }

  public PastRun run() {
    return PastRun.of(new MadeCluster().diagnosis(assessed()));
  }

  public Assessment assessed() {
    Map<String, NodeUsage> nodes = new TreeMap<>();
    for (double load : busy) {
      Map<String, GpuUsage> gpus = new TreeMap<>();
      for (double gpu : gpuLoads) {
        gpus.put(
            "" + gpus.size(),
            new GpuUsage(
                OptionalDouble.of(80 * MadeCluster.GB),
                OptionalDouble.of(gpuPeak * MadeCluster.GB),
                OptionalDouble.of(gpu)));
      }
      nodes.put(
          "n" + nodes.size(),
          new NodeUsage(
              OptionalDouble.of(gigabytes * MadeCluster.GB),
              OptionalDouble.of(load > 0 ? peak * MadeCluster.GB : 1e6),
              OptionalDouble.of(load * (double) seconds),
              OptionalDouble.of(cores),
              gpus,
              otherMemory));
    }
    int gpus = gpuLoads.length * busy.length;
    Allocation allocation =
        new Allocation(
            busy.length,
            cores * busy.length,
            OptionalDouble.of(gigabytes * MadeCluster.GB * busy.length),
            gpus,
            gpuType.isEmpty() ? Map.of() : Map.of(gpuType, gpus),
            false);
    long start = id * 200_000;
    Job job =
        new Job(
            "lab",
            id,
            "" + id,
            Optional.empty(),
            start,
            start + seconds,
            0,
            false,
            false,
            allocation,
            node);
    JobDetails details =
        new JobDetails(
            "user1",
            "physics",
            name,
            "main",
            qos,
            OptionalLong.of(limit),
            OptionalDouble.empty(),
            new Submission(0, start, start, line, "", 0),
            ending);
    Summary summary =
        new Summary(
            nodes,
            seconds,
            0,
            gpus,
            new Seen(incomplete, OptionalDouble.empty(), OptionalDouble.empty(), Map.of()),
            symptoms,
            idle);
    Json.Obj document = SummaryJson.write(summary);
    return Assessment.of(
        Attempt.of(details, new Row(job, OptionalLong.empty(), state, "", true, start)),
        Map.of(
            job,
            summarised
                ? new SummaryLookup.Found(document, SummaryJson.read(document), Optional.empty())
                : new SummaryLookup.Missing(SummaryLookup.Cause.NOT_MONITORED, "")),
        new SlurmCounts(
            busy[0] * (double) seconds, peak * MadeCluster.GB, 0, 0, 0, 0, Steps.NONE, gaps),
        EnergyBill.UNKNOWN,
        true);
  }
}

package jobstats.insight.advice;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import jobstats.core.config.Decimal;
import jobstats.core.job.JobDetails;
import jobstats.core.text.Figures;
import jobstats.insight.workload.Launcher;
import jobstats.insight.workload.Workload;

/**
 * Advice in the form that a job's launcher takes, for one that takes no {@code #SBATCH} lines.
 *
 * @param where a sentence on where the lines go
 */
public record Recipe(String where, List<String> lines) {
  private static final String WHOLE = "`jobstats advise --workflow` covers the whole workflow.";

  /** Empty for a job with a script of its own. */
  public static Optional<Recipe> of(Advice advice, JobDetails job, Optional<Workload> workload) {
    TaskSettings settings = TaskSettings.of(advice);
    Optional<TaskAdvice> task =
        workload.filter(own -> own.kind().isTask()).map(own -> TaskAdvice.of(own, job, advice));
    Launcher launcher = Launcher.of(job);
    return switch (launcher) {
      case SCRIPT -> Optional.empty();
      case SESSION ->
          Optional.of(
              new Recipe(
                  "Ask for this when you start the next session.",
                  advice.changes().stream().flatMap(change -> change.word().stream()).toList()));
      case NEXTFLOW ->
          task.map(
                  own ->
                      new Recipe(
                          "Put these lines in a file for `nextflow run -c`. " + WHOLE,
                          NextflowConfig.lines(own)))
              .or(() -> plain(advice));
      case SNAKEMAKE ->
          task.map(
                  own ->
                      new Recipe(
                          "Put these lines in a profile's config.yaml. " + WHOLE,
                          SnakemakeProfile.lines(own)))
              .or(() -> plain(advice));
      case SUBMITIT ->
          Optional.of(
              new Recipe("Set this on submitit's AutoExecutor.", List.of(submitit(settings))));
      case DASK ->
          Optional.of(new Recipe("Give this to Dask's SLURMCluster.", List.of(dask(settings))));
    };
  }

  /** For a task whose process or rule is not known. */
  private static Optional<Recipe> plain(Advice advice) {
    return Optional.of(
        new Recipe("In the workflow, give this step " + advice.advised().words() + ".", List.of()));
  }

  private static String submitit(TaskSettings settings) {
    StringJoiner call = new StringJoiner(", ", "executor.update_parameters(", ")");
    settings
        .mebibytes()
        .ifPresent(
            size ->
                call.add("mem_gb=" + Decimal.plain(Math.ceil((double) size * 1000 / 1024) / 1000)));
    settings.minutes().ifPresent(minutes -> call.add("timeout_min=" + minutes));
    settings.cpus().ifPresent(cpus -> call.add("cpus_per_task=" + cpus));
    settings.gpus().ifPresent(gpus -> call.add("gpus_per_node=" + gpus));
    settings.partition().ifPresent(name -> call.add("slurm_partition=\"" + name + "\""));
    return call.toString();
  }

  private static String dask(TaskSettings settings) {
    StringJoiner arguments = new StringJoiner(", ");
    settings.mebibytes().ifPresent(size -> arguments.add("memory=\"" + size + "MiB\""));
    settings
        .minutes()
        .ifPresent(minutes -> arguments.add("walltime=\"" + Figures.duration(60 * minutes) + "\""));
    settings.partition().ifPresent(name -> arguments.add("queue=\"" + name + "\""));
    return arguments.toString();
  }
}

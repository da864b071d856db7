package jobstats.cli.web;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.WrongUse;
import jobstats.core.job.JobId;

/** {@code jobstats tag}: a job marks where one of its phases starts or stops. */
public final class TagCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Mark the start or the stop of a phase, from within a job.",
            "The job's bundle gives each phase's energy, and its plots show the phases.")
        .words("start|stop NAME", "2", "NAME has up to 64 letters, digits, _ . and -.")
        .option("ID", "The job, if this does not run within it.", "--job")
        .cluster()
        .examples("jobstats tag start training", "jobstats tag stop training");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<String> words = options.words();
    if (words.size() != 2 || !words.getFirst().matches("start|stop")) {
      throw new WrongUse("give start or stop, and the phase's name");
    }
    JobId id =
        options
            .value("--job")
            .or(() -> variable("SLURM_JOB_ID"))
            .map(text -> WrongUse.unless(() -> new JobId(text)))
            .orElseThrow(() -> new WrongUse("this is not within a job. Name one with --job."));
    Optional<String> cluster = site.cluster(options).or(() -> variable("SLURM_CLUSTER_NAME"));

    Map<String, Optional<String>> arguments =
        Map.of(
            "mark",
            Optional.of(words.getFirst()),
            "name",
            Optional.of(words.get(1)),
            "cluster",
            cluster);
    new WebClient(site.config()).post(WebClient.target(WebClient.path(id) + "/tags", arguments));
    return true;
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }
}

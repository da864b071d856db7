package jobstats.cli.energy;

import java.util.List;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;

/**
 * {@code jobstats banner} among the commands. Slurm's calls take a shorter way, to {@link Banner}.
 */
public final class BannerCommand implements Subcommand {
  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Add energy, carbon and efficiency to the end of a job's output.",
            "Slurm runs it, given TaskEpilog=/usr/bin/jobstats-banner in slurm.conf. It reads"
                + " SLURM_JOB_ID, writes to standard error, takes 2 s at most and always exits 0.")
        .examples("ENERGYSKOPIUM_OFF=1 sbatch job.sh    # a job without the banner");
  }

  @Override
  public boolean run(Options options, Site site) {
    Banner.run(
        site.configFile().map(file -> List.of("--config", file.toString())).orElse(List.of()));
    return true;
  }
}

package jobstats.cli.setup;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jobstats.cli.check.CheckCommand;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.fault.Printable;

/** {@code jobstats setup}. */
public final class SetupCommand implements Subcommand {
  /** How long Prometheus takes to find new targets. The first scrape comes after that. */
  private static final Duration DISCOVERY = Duration.ofSeconds(20);

  @Override
  public void describe(CommandHelp help) {
    help.summary(
            "Find Slurm, its database and Prometheus, and print what is left to set up.",
            "Run it as root on each backup controller, and then on the primary. What cannot be done"
                + " from there is printed for pasting.")
        .flag(
            "Carry the plan out, keep a copy of each file that is changed, and run check.",
            "-y",
            "--yes")
        .option("URL", "Use this Prometheus, and set prometheus.url to it.", "--prometheus")
        .examples("jobstats setup", "jobstats setup --yes");
  }

  @Override
  public boolean run(Options options, Site site) {
    SetupPlanner planner = new SetupPlanner(site, options.value("--prometheus"));
    boolean act = options.has("--yes");
    site.out().println(planner.findings());
    List<SetupStep> taken = new ArrayList<>();
    Consumer<SetupStep> take =
        step -> {
          take(step, act, site);
          taken.add(step);
        };
    planner.isolation().forEach(take);
    Optional<SetupStep> scrape = planner.scrape();
    scrape.ifPresent(take);
    if (act && scrape.flatMap(SetupStep::action).isPresent()) {
      planner.awaitTargets(site.config().prometheus().samplingPeriod().plus(DISCOVERY));
    }
    planner.rest().forEach(take);
    if (taken.isEmpty()) {
      site.out().println("\nThere is nothing to change.");
    } else if (!act) {
      boolean byHand = taken.stream().allMatch(step -> step.action().isEmpty());
      site.out()
          .println(
              "\nNothing was changed. "
                  + (byHand
                      ? "These steps are left to you."
                      : "`jobstats setup --yes` carries this out."));
    }
    if (!act) {
      return true;
    }
    long made = taken.stream().filter(step -> step.action().isPresent()).count();
    // Automation reads this line.
    site.out().printf("%nChanges made: %s. Steps left to you: %s.%n", made, taken.size() - made);
    site.out().println();
    try (Site renewed =
        new Site(site.configFile(), site.in(), site.out(), site.log(), site.clock())) {
      return CheckCommand.check(renewed, Optional::empty, List.of());
    }
  }

  private static void take(SetupStep step, boolean act, Site site) {
    site.out()
        .println(
            "\n" + (step.action().isEmpty() ? "By hand: " : "") + Printable.of(step.title()) + ":");
    step.text().lines().forEach(line -> site.out().println("    " + Printable.of(line)));
    site.out().flush();
    if (act) {
      step.action().ifPresent(Runnable::run);
    }
  }
}

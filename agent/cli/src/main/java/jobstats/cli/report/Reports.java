package jobstats.cli.report;

import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.JobId;
import jobstats.core.job.Row;
import jobstats.insight.notes.Rules;
import jobstats.insight.usage.Timeline;

/**
 * Makes the reports of some jobs, from one look at Slurm's accounting and one more for jobs without
 * a summary.
 */
public final class Reports {
  /** Up to so many jobs get queries of their own, for their power or for why they have no data. */
  private static final int FEW = 3;

  private final Site site;
  private final JobFinder finder;
  private final Rules rules;
  private final Bills bills;

  public Reports(Site site, Optional<String> cluster) {
    this.site = site;
    this.finder = new JobFinder(site, cluster);
    this.rules = rules(site);
    this.bills = new Bills(site);
  }

  /** Each id's report without colour. An id that has none is left out, and the log says why. */
  public Map<JobId, String> plain(List<JobId> ids) {
    return texts(ids, new Look(false, false, false, ZoneId.systemDefault()), Set.of());
  }

  /** Prints the reports that there are, and returns whether every id had one. */
  public boolean print(List<JobId> ids, Look look, Set<Extra> extras) {
    Map<JobId, String> texts = texts(ids, look, extras);
    site.out().print(String.join("\n", texts.values()));
    return texts.keySet().containsAll(ids);
  }

  private Map<JobId, String> texts(List<JobId> ids, Look look, Set<Extra> extras) {
    JobFinder.Answer answer = finder.ask(ids, site.sacct().detailed());
    Map<JobId, Target> targets = new LinkedHashMap<>();
    for (JobId id : ids) {
      try {
        targets.put(id, Target.of(answer, id));
      } catch (Failure e) {
        site.log().warn(Failure.reason(e));
      }
    }
    List<Row> rows =
        targets.values().stream().flatMap(target -> target.rows().stream()).distinct().toList();
    boolean few = rows.size() <= FEW;
    Map<Long, Subject> subjects =
        new Subjects(site, finder, extras.contains(Extra.FORCE)).of(answer, rows, few);
    Layout layout = new Layout(look, rules, site.config().prometheus().samplingPeriod());
    Map<JobId, String> texts = new LinkedHashMap<>();
    targets.forEach(
        (id, target) -> {
          List<Subject> parts =
              target.rows().stream()
                  .map(row -> Objects.requireNonNull(subjects.get(row.job().rawId())))
                  .toList();
          texts.put(
              id,
              target.array()
                  ? array(id, parts, target.waiting(), layout, extras)
                  : parts.stream()
                      .map(part -> job(part, layout, extras, few))
                      .collect(Collectors.joining("\n")));
        });
    return texts;
  }

  private String job(Subject subject, Layout layout, Set<Extra> extras, boolean few) {
    return layout.job(
        subject,
        page -> {
          if (extras.contains(Extra.TIMELINE)) {
            timeline(page, subject.job());
          }
        },
        page -> appendices(page, List.of(subject), extras, few));
  }

  private String array(
      JobId id, List<Subject> tasks, List<String> waiting, Layout layout, Set<Extra> extras) {
    return layout.array(
        id,
        tasks,
        waiting,
        page -> {
          if (extras.contains(Extra.TIMELINE)) {
            TimelineSection.without(
                page,
                "Each task has its own. Try: jobstats "
                    + tasks.getFirst().job().label()
                    + " --timeline");
          }
          appendices(page, tasks, extras, false);
        });
  }

  private void appendices(
      Page page, List<Subject> subjects, Set<Extra> extras, boolean measurePower) {
    EnergySection.write(page, bills.of(subjects, measurePower));
    if (extras.contains(Extra.BATCH_SCRIPT)) {
      script(page, subjects.getFirst().job());
    }
  }

  private void timeline(Page page, Job job) {
    try {
      TimelineSection.write(page, job, Timeline.fetch(site.prometheus(), job, Meter.WIDE));
    } catch (Failure e) {
      TimelineSection.without(
          page, "Asking Prometheus failed: " + Failure.reason(e).replace('\n', ' '));
    }
  }

  private void script(Page page, Job job) {
    try {
      ScriptSection.write(page, finder.script(job));
    } catch (Failure e) {
      ScriptSection.without(page, Failure.reason(e));
    }
  }

  /** An administrator's slip must not cost every user their report. */
  private static Rules rules(Site site) {
    Config config = site.config();
    try {
      return Rules.of(config);
    } catch (Failure e) {
      site.log().warn(Failure.reason(e) + "\nGiving the built-in notes only.");
      return Rules.builtIn();
    }
  }
}

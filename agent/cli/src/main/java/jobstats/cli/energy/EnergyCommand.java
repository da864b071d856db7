package jobstats.cli.energy;

/** {@code jobstats energy}: one job's energy and carbon. */
final class EnergyCommand implements Subcommand {
  /** Enough to follow half-hourly intensities over six weeks. */
  static final int STEPS = 2000;

  @Override
  public String name() {
    return "energy";
  }

  @Override
  public void describe(Usage usage) {
    usage.summary("Show a job's energy and carbon.", "They come from its stored summary, else from Prometheus, else from Slurm's accounting alone.")
        .words("ID", "1", "The job, such as 4711 or 4711_3.").cluster()
        .flag("Print JSON.", "-j", "--json")
        .flag("Measure afresh, even if the energy is stored.", "-f", "--force")
        .examples("jobstats energy 4711", "jobstats energy 4711 -j | jq .energy_kwh");
  }

  @Override
  public boolean run(Options options, Site site) {
    List<JobId> ids = options.jobIds();
    if (ids.size() != 1) {
      throw new WrongUse("give one job; `jobstats list` shows the energy of many");
    }
    Energy energy = Energy.of(site.config(), site.log(), site.clock());
    JobFinder finder = new JobFinder(site, site.cluster(options));
    Row row = finder.ask(ids, site.sacct().measured()).job(ids.getFirst());
    Job job = row.job();
    Optional<Json.Obj> stored = options.has("--force") ? Optional.empty() : document(finder, row, site).filter(document -> EnergyJson.read(document).isPresent());
    // Stored energy needs the job's power over time only to weight an intensity that changes.
    boolean measure = stored.isEmpty() || (energy.carbon().isPresent() && !site.config().root().get("carbon").get("intensity").isSet());
    EnergyBill bill = (measure ? profile(job, site, stored.isPresent()) : Optional.<PowerProfile>empty())
        .map(profile -> energy.bill(stored.isPresent() ? energy.energy(job, stored) : energy.energy(profile), profile))
        .orElseGet(() -> energy.bill(job, stored));
    if (options.has("--json")) {
      site.out().println(JsonWriter.indented(bill.json()));
    } else {
      site.out().println("Job " + job.label() + " on " + job.cluster() + ", " + Figures.duration(job.seconds()) + (job.running() ? " so far" : ""));
      EnergyText.lines(bill).forEach(site.out()::println);
      energy.carbon().filter(_ -> bill.intensity().isPresent()).ifPresent(carbon -> site.out().println("The intensity is from " + Printable.excerpt(carbon.source(), 300) + "."));
    }
    site.out().flush();
    for (String part : bill.energy().missing(job)) {
      site.log().info(part.equals("cpu") ? "CPU energy is unknown: there are no RAPL counters for this job, and energy.cpu_profiles in " + site.config().where() + " has none of its nodes." : "GPU energy is unknown: there is no power series for this job, and no TDP for its GPUs under gpus.models in " + site.config().where() + ".");
    }
    return true;
  }

  private static Optional<Json.Obj> document(JobFinder finder, Row row, Site site) {
    try {
      return Optional.ofNullable(finder.stored(List.of(row)).get(row)).filter(comment -> !comment.isMarker()).map(Js1::document);
    } catch (Failure e) {
      site.log().warn(Failure.reason(e) + ". Going on without it.");
      return Optional.empty();
    }
  }

  private static Optional<PowerProfile> profile(Job job, Site site, boolean stored) {
    if (!site.config().root().get("prometheus").isWritten()) {
      return Optional.empty();
    }
    try {
      return Optional.of(new PowerMeter(site.prometheus(), EnergyConfig.of(site.config())).profile(job, STEPS));
    } catch (Failure e) {
      site.log().warn(Failure.reason(e) + (stored ? "\nCarbon is weighted by time, not by the job's power." : "\nEstimating from Slurm's accounting instead."));
      return Optional.empty();
    }
  }
}

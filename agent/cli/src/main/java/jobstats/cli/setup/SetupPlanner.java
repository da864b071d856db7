package jobstats.cli.setup;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.cli.check.Controller;
import jobstats.cli.check.NodeExporters;
import jobstats.cli.check.OurEpilog;
import jobstats.cli.check.RefusedScrapes;
import jobstats.cli.check.TrustedPaths;
import jobstats.cli.command.Site;
import jobstats.cli.targets.ListedNode;
import jobstats.cli.targets.TargetFile;
import jobstats.cli.targets.TargetList;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.core.config.Durations;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.ServerConfig;
import jobstats.core.config.YamlEditor;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;
import jobstats.core.file.TextFile;
import jobstats.core.job.HostList;
import jobstats.core.posix.Self;
import jobstats.core.prometheus.ActiveTargets;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.prometheus.QueryFailure;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;

/** Looks at the site, and lists the steps that it lacks. */
final class SetupPlanner {
  private final Site site;
  private final ThisHost host;
  private final Controller controller;
  private final List<Node> nodes;
  private final ConfigSetup keys;
  private final Prometheus prometheus;
  private final SlurmdbdConf dbd;
  private final AccountSetup account;
  private final AllowSetup allow;
  private final UnitSetup units;
  private final ScrapeSetup scrapes;
  private Optional<PrometheusSurvey> survey = Optional.empty();

  SetupPlanner(Site site, Optional<String> url) {
    this.site = site;
    host = new ThisHost(site.clock(), site.log());
    controller = Controller.ask(site.slurm(), Optional.empty());
    if (controller.settings().all("AccountingStorageType").stream()
        .noneMatch(type -> type.endsWith("slurmdbd"))) {
      throw new Failure(
          "Slurm does not record its jobs. Set up slurmdbd, with"
              + " AccountingStorageType=accounting_storage/slurmdbd.");
    }
    requireTrustedTree();
    dbd = SlurmdbdConf.beside(controller.slurmConf(), controller.userName());
    account = new AccountSetup(host, controller, site.config(), dbd);
    nodes = Inventory.read(site.slurm(), Optional.empty()).nodes();
    keys = new ConfigSetup(site.config());
    Config config = url.map(this::withUrl).orElse(site.config());
    if (!config.prometheus().url().equals(site.config().prometheus().url())) {
      keys.set("prometheus.url", ConfigSetup.quoted(config.prometheus().url()));
    }
    prometheus = new Prometheus(config.prometheus(), config.prometheus().access(), site.log());
    allow = new AllowSetup(controller, config.prometheus().url());
    units = new UnitSetup(host, controller);
    scrapes =
        new ScrapeSetup(
            host,
            new ScrapeJobs(
                controller.cluster(),
                config.prometheus(),
                Optional.of(Self.hostName()).filter(_ -> !isPrometheusHere())));
    try {
      look();
    } catch (QueryFailure e) {
      // A server that the site has named is down, and not absent.
      if (url.isPresent() || !(keys.isUntouched() || config.prometheus().isOff())) {
        throw e;
      }
    }
  }

  /** slurmctld and the backfill run this tree as SlurmUser, who can become anyone on the nodes. */
  private void requireTrustedTree() {
    Path tree = ConfigFile.tree().toAbsolutePath().normalize();
    TrustedPaths.flawOfTree(tree, controller.user())
        .or(
            () ->
                Optional.of(controller.userName() + " cannot run " + OurEpilog.program())
                    .filter(
                        _ ->
                            controller.isThisHost()
                                && !controller.user().mayRun(OurEpilog.program())))
        .ifPresent(
            flaw -> {
              throw new Failure(
                  "slurmctld must not run its epilog from %s: %s.\nInstall the package, or unpack the .tar.gz as root under /opt, and run setup from there."
                      .formatted(tree, flaw));
            });
  }

  /** It comes before all that could lead to a write. */
  List<SetupStep> isolation() {
    return survey.isPresent() && site.config().store().writesAdminComment()
        ? new IsolationSetup(host, site.slurm(), dbd, account.login()).steps()
        : List.of();
  }

  String findings() {
    String slurm =
        "Slurm %s runs the cluster %s, with %s."
            .formatted(
                site.slurm().version(), controller.cluster(), Figures.count(nodes.size(), "node"));
    String server = "\nPrometheus at " + prometheus.config().url();
    return slurm
        + survey
            .map(
                seen ->
                    seen.targets().isEmpty()
                        ? server + " scrapes no exporter of jobs on them yet."
                        : server
                            + " scrapes them"
                            + seen.interval()
                                .map(gap -> " every " + Durations.format(gap))
                                .orElse("")
                            + ".")
            .orElse(
                server
                    + " does not answer, so reports will use Slurm's own counts. If you have one,"
                    + " name it with --prometheus. If not, exact figures need it installed on this"
                    + " host, and jobstats-node running on the compute nodes; then run setup"
                    + " again.");
  }

  Optional<SetupStep> scrape() {
    return survey
        .filter(_ -> servesTargets())
        .flatMap(seen -> scrapes.nodes(seen, () -> writeTargets(seen)));
  }

  /** The exporters can be told only from their series. */
  void awaitTargets(Duration patience) {
    site.log().info("waiting for the first scrapes.");
    // Each target has its own moment within the interval.
    LockSupport.parkNanos(patience.toNanos());
    look();
  }

  List<SetupStep> rest() {
    if (survey.isEmpty()) {
      if (!site.config().prometheus().isOff()) {
        keys.set("prometheus.exporters", "[]");
      }
      return keys.step(host).stream().toList();
    }
    Config config = site.config();
    Path slurmConf = controller.slurmConf();
    keys.follow(survey.get(), controller.cluster(), exporters(survey.get()));
    // slurmctld gives the epilog no environment.
    if (config.slurm().conf().isEmpty() && !slurmConf.equals(Path.of("/etc/slurm/slurm.conf"))) {
      keys.set("slurm.conf", ConfigSetup.quoted(slurmConf));
    }
    List<SetupStep> steps = new ArrayList<>();
    allowance(survey.get()).ifPresent(steps::add);
    boolean withDatabase =
        config.store().database().isPresent() || !config.root().get("store").isSet();
    if (withDatabase) {
      steps.addAll(account.steps(site.clock()));
      if (!config.store().database().equals(Optional.of(account.login()))) {
        keys.set("database.option_file", ConfigSetup.quoted(account.login().optionFile()));
        keys.set("database.name", ConfigSetup.quoted(account.login().name()));
      }
    }
    keys.step(host).ifPresent(steps::add);
    steps.addAll(
        new EpilogSetup(host, site.slurm(), controller, slurmConf, config, onBackup()).steps());
    // One backfill is enough.
    if (withDatabase && (controller.isPrimary() || !controller.isThisHost())) {
      units.backfill().ifPresent(steps::add);
    }
    if (servesTargets()) {
      steps.addAll(units.targetsAndMetrics());
      steps.addAll(
          scrapes.services(
              survey.get(),
              Optional.of(config).filter(_ -> units.runsWebServer()).map(ServerConfig::of)));
      startExporters(survey.get()).ifPresent(steps::add);
    }
    return steps;
  }

  private Optional<SetupStep> allowance(PrometheusSurvey seen) {
    // A server that lists no targets does not say why one is down.
    boolean unproven =
        seen.targets().isEmpty()
            || (seen.active().targets().isEmpty()
                && seen.targets().stream().allMatch(up -> up.samples().peak() == 0));
    return allow
        .after(refused(seen))
        .or(
            () ->
                allow
                    .before(nodes.stream().map(Node::name).collect(Collectors.toSet()))
                    .filter(_ -> unproven));
  }

  /** A backup has to reach this host's Prometheus by name. */
  private String onBackup() {
    URI url = prometheus.config().url();
    return "jobstats setup --yes"
        + (allow.runsHere()
            ? " --prometheus " + url.toString().replace(url.getHost(), Self.hostName())
            : "");
  }

  /** Those with series. Until our own targets have shown a GPU, Slurm's types decide. */
  private List<String> exporters(PrometheusSurvey seen) {
    List<String> found = seen.exporters();
    boolean seesGpus =
        prometheus.config().available().stream()
            .anyMatch(one -> one.watchesGpus() && found.contains(one.name()));
    return seesGpus || !seen.hasOnlyOurTargets()
        ? found
        : Stream.concat(found.stream(), GpuExporters.of(nodes).stream()).toList();
  }

  /** The timer's first run, which Prometheus must not wait for. */
  private void writeTargets(PrometheusSurvey seen) {
    TargetFile file = new TargetFile(TargetFile.DIRECTORY, controller.cluster());
    // One that is there may have been written with the site's options.
    if (Files.notExists(file.path())) {
      TargetList list =
          new TargetList(
              TargetList.labelsOf(prometheus.config(), controller.cluster()),
              TargetList.Address.ADDR,
              TargetList.PORT,
              TargetList.needsGpuPort(exporters(seen).stream())
                  ? OptionalInt.of(TargetList.GPU_PORT)
                  : OptionalInt.empty());
      file.update(site.slurm(), list, site.clock());
    }
  }

  private Optional<SetupStep> startExporters(PrometheusSurvey seen) {
    if (!seen.hasOnlyOurTargets()) {
      return Optional.empty();
    }
    Set<String> lacking =
        NodeExporters.ask(prometheus, controller.cluster(), seen.now())
            .lacking(ListedNode.ask(site.slurm(), controller.cluster()));
    lacking.removeAll(refused(seen).nodes());
    return Optional.of(
            SetupStep.byHand(
                "Start the exporter on %s, where Prometheus reaches none. Install the package jobstats-node there, and run as root"
                    .formatted(HostList.of(lacking)),
                "systemctl enable --now jobstats-node"))
        .filter(_ -> !lacking.isEmpty());
  }

  private RefusedScrapes refused(PrometheusSurvey seen) {
    return RefusedScrapes.among(seen.active(), prometheus.config(), controller.cluster(), nodes);
  }

  /** One list of targets is enough: that of Prometheus's own host, or else the primary's. */
  private boolean servesTargets() {
    return isPrometheusHere() || controller.isPrimary() || !controller.isThisHost();
  }

  private boolean isPrometheusHere() {
    return allow.runsHere()
        || HostList.sameHost(String.valueOf(prometheus.config().url().getHost()), Self.hostName());
  }

  private void look() {
    PrometheusConfig config = prometheus.config();
    ActiveTargets active = ActiveTargets.ask(config, config.access(), site.log());
    long now = site.clock().instant().getEpochSecond();
    survey = Optional.of(PrometheusSurvey.of(prometheus, active, controller.cluster(), nodes, now));
  }

  private Config withUrl(String url) {
    String text = site.configFile().map(file -> TextFile.read(file, 4 << 20)).orElse("");
    return Config.of(
        site.configFile(),
        YamlFile.parse(
            new YamlEditor(text).set("prometheus.url", ConfigSetup.quoted(url)).text(),
            site.config().where()));
  }
}

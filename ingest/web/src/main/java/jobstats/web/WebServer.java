package jobstats.web;

import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.ServerConfig;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Log;
import jobstats.core.prometheus.Metrics;
import jobstats.core.prometheus.Prometheus;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.store.ExternalTables;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.job.Energy;
import jobstats.insight.advice.AccountingRunHistory;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.Cluster;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.SummaryFinder;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.diagnosis.Rules;
import jobstats.insight.guard.GuardConfig;
import jobstats.insight.live.LiveView;
import jobstats.insight.usage.UsageFacts;
import jobstats.insight.workload.Workloads;
import jobstats.service.sql.PooledDatabase;
import jobstats.web.bundle.BundleMaker;
import jobstats.web.fault.DiscreetDatabase;
import jobstats.web.fault.DiscreetMetrics;
import jobstats.web.http.Listener;
import jobstats.web.http.RequestGate;
import jobstats.web.http.Route;
import jobstats.web.identity.ApiKeys;
import jobstats.web.identity.Authenticator;
import jobstats.web.identity.FormTokens;
import jobstats.web.identity.KnownManagers;
import jobstats.web.identity.Munge;
import jobstats.web.identity.Passwd;
import jobstats.web.identity.Tickets;
import jobstats.web.index.UsageIndex;
import jobstats.web.job.Clusters;
import jobstats.web.job.JobFeed;
import jobstats.web.job.Jobs;
import jobstats.web.job.NameCheck;
import jobstats.web.job.RunningJobs;
import jobstats.web.job.SqlPending;
import jobstats.web.job.Tags;
import jobstats.web.job.WaitingJobs;
import jobstats.web.plot.Plots;
import jobstats.web.review.LiveBoard;
import jobstats.web.review.Reviewer;
import jobstats.web.route.AssetRoutes;
import jobstats.web.route.BundleRoutes;
import jobstats.web.route.CompareRoutes;
import jobstats.web.route.GpuRoutes;
import jobstats.web.route.IndexRoutes;
import jobstats.web.route.JobLookup;
import jobstats.web.route.JobRoutes;
import jobstats.web.route.KeyRoutes;
import jobstats.web.route.ListRoutes;
import jobstats.web.route.MetricsRoutes;
import jobstats.web.route.NodeRoutes;
import jobstats.web.route.PurgedJobs;
import jobstats.web.route.Searches;
import jobstats.web.route.SignInRoutes;
import jobstats.web.route.TagRoutes;
import jobstats.web.route.TopRoutes;
import jobstats.web.route.UploadRoutes;
import jobstats.web.route.UsageRoutes;
import jobstats.web.route.WaitRoutes;
import jobstats.web.route.WorkflowRoutes;
import jobstats.web.state.ConcurrencyLimit;
import jobstats.web.state.StateDirectory;
import jobstats.web.upload.Uploads;
import jobstats.web.usage.Capacities;
import jobstats.web.usage.SearchCounter;
import jobstats.web.usage.SearchSorter;

/** Puts the server together from a configuration, and starts it. */
final class WebServer implements AutoCloseable {
  private static final String SLURM_DATABASE = "Slurm's database";
  private static final int CONNECTIONS = 8;

  /** One for each thread of the {@link #slowRoutes}. */
  private static final int SLOW_CONNECTIONS = 5;

  private final Config site;
  private final ServerConfig config;
  private final Log log;
  private final Log faults;
  private final InstantSource clock;
  private final StateDirectory state;
  private final KnownManagers managers;
  private final Passwd passwd = new Passwd();

  private final Deque<Runnable> closings = new ArrayDeque<>();

  WebServer(Config site, Log log, InstantSource clock) {
    this.site = site;
    this.config = ServerConfig.of(site);
    this.log = log;
    this.faults = log.withoutRepeats(clock);
    this.clock = clock;
    this.state = new StateDirectory(config.stateDir());

    this.managers = new KnownManagers(site, log);
    Database slurmDatabase = pool(SLURM_DATABASE, config.database(), CONNECTIONS);
    Clusters clusters = Clusters.find(config.clusters(), slurmDatabase, state, site.slurm(), log);
    Jobs jobs = new Jobs(slurmDatabase, passwd, clock, log);
    JobLookup lookup =
        new JobLookup(
            jobs,
            clusters,
            new RunningJobs(jobs, clusters, new Slurm(site.slurm(), log)),
            new WaitingJobs(jobs, new Slurm(site.slurm(), log), clock));
    Tickets sessions = new Tickets(config.sessionLifetime(), clock);
    ApiKeys keys = new ApiKeys(state.child("keys"), clock);

    List<Route> routes = new ArrayList<>(new AssetRoutes().routes());
    routes.addAll(
        new SignInRoutes(config, new Tickets(config.linkLifetime(), clock), sessions, lookup)
            .routes());
    routes.addAll(new KeyRoutes(config, keys).routes());
    StateDirectory incoming = state.child("incoming");
    incoming.names().forEach(incoming::delete);
    routes.addAll(jobRoutes(lookup, incoming));
    routes.addAll(
        GpuRoutes.of(GpuCatalogue.of(site), new Slurm(site.slurm(), log), clusters).routes());
    config
        .uploads()
        .ifPresent(
            limits ->
                routes.addAll(
                    new UploadRoutes(new Uploads(state.child("uploads"), limits, clock)).routes()));

    RequestGate gate =
        new RequestGate(
            config,
            new Authenticator(
                config,
                passwd,
                new Munge(config.mungeSocket(), log.withoutRepeats(clock)),
                keys,
                sessions,
                managers,
                new FormTokens(state, log)),
            log);
    closings.push(
        new Listener(config, gate, IndexRoutes.with(routes, config.basePath()), incoming.path())
            ::close);
  }

  URI url() {
    return config.url();
  }

  @Override
  public void close() {
    closings.forEach(Runnable::run);
  }

  private List<Route> jobRoutes(JobLookup lookup, StateDirectory scratch) {
    Metrics prometheus =
        new DiscreetMetrics(
            new Prometheus(site.prometheus(), site.prometheus().access(), log), faults);
    Duration period = site.prometheus().samplingPeriod();
    Energy energy = new Energy(site, log, clock);
    SummaryFinder summaries =
        new SummaryFinder(
            site.store()
                .external()
                .map(
                    external ->
                        new ExternalTables(
                            pool("the database of summaries", external.reader(), CONNECTIONS))),
            log);
    Assessments assessments =
        Assessments.of(site, prometheus, summaries, clock, log).withEnergy(energy);
    SearchCounter counter = new SearchCounter(lookup.jobs(), assessments);
    Diagnoses diagnoses =
        new Diagnoses(
            Rules.of(site),
            Workloads.of(site, log),
            GuardConfig.idleRules(site, log),
            period,
            job ->
                job.nodes().stream()
                    .findFirst()
                    .flatMap(energy.inventories().orNone(job.cluster())::node));
    LiveView live = new LiveView(prometheus, diagnoses.idleRules());
    LiveBoard board = new LiveBoard(lookup.jobs(), assessments.runaways(), live);
    closings.push(board::close);
    Function<String, Cluster> layouts =
        name ->
            new Cluster(
                assessments.slurm(), Optional.of(name), () -> energy.inventories().orNone(name));
    Reviewer reviewer =
        new Reviewer(
            assessments,
            diagnoses,
            live,
            job ->
                new Adviser(
                    new AccountingRunHistory(
                        job.seen(),
                        assessments,
                        diagnoses,
                        _ -> Optional.empty(),
                        List.of(job.attempt())),
                    layouts.apply(job.job().cluster()),
                    () -> GpuCatalogue.of(site)),
            uid -> passwd.withId(uid).name());
    SearchSorter sorter = new SearchSorter(lookup.jobs(), assessments);
    closings.push(sorter::close);
    closings.push(counter::close);
    closings.push(reviewer::close);
    RunningJobs running = lookup.controller();
    Tags tags = new Tags(state.child("tags"));
    Searches searches =
        new Searches(
            lookup.clusters(),
            new NameCheck(lookup.jobs(), passwd, managers::lastKnownTree, assessments.slurm()),
            managers::lastKnownTree,
            clock);
    Plots plots = new Plots(prometheus, energy.meter(prometheus));
    BundleMaker maker = new BundleMaker(site, prometheus, energy, log, clock);
    UsageIndex index = usageIndex(lookup, new UsageFacts(assessments, diagnoses));
    PurgedJobs purged = new PurgedJobs(lookup, index);
    WaitRoutes waits = new WaitRoutes(lookup, purged, index);
    List<Route> routes = new ArrayList<>();
    routes.addAll(
        new ListRoutes(searches, lookup.jobs(), assessments, diagnoses, counter, sorter, board)
            .routes());
    routes.addAll(new TopRoutes(searches, board).routes());

    routes.addAll(
        purged.behind(
            new JobRoutes(lookup, purged, reviewer, plots, tags, waits, period).routes()));
    routes.addAll(waits.routes());
    routes.addAll(new MetricsRoutes(lookup.clusters().names(), index::freshness, clock).routes());
    routes.addAll(slowRoutes(purged, searches, assessments, diagnoses, layouts));
    routes.addAll(
        new BundleRoutes(
                purged, running, maker, assessments, diagnoses, tags, new ConcurrencyLimit(2))
            .routes());
    routes.addAll(new TagRoutes(lookup, running, tags, clock).routes());
    Capacities capacities =
        new Capacities(site, assessments.slurm(), new SqlPending(lookup.jobs()), clock, log);
    routes.addAll(
        new UsageRoutes(searches, managers::lastKnownTree, index, capacities, scratch).routes());
    return routes;
  }

  /** These read many jobs, over connections of their own, so that no other page waits for one. */
  private List<Route> slowRoutes(
      PurgedJobs purged,
      Searches searches,
      Assessments assessments,
      Diagnoses diagnoses,
      Function<String, Cluster> layouts) {
    Jobs jobs =
        new Jobs(pool(SLURM_DATABASE, config.database(), SLOW_CONNECTIONS), passwd, clock, log);
    CompareRoutes compare = new CompareRoutes(purged, jobs, assessments, diagnoses);
    WorkflowRoutes workflows = new WorkflowRoutes(searches, jobs, assessments, diagnoses, layouts);
    NodeRoutes nodes = new NodeRoutes(searches, jobs, assessments, diagnoses.workloads());
    closings.push(compare::close);
    closings.push(workflows::close);
    closings.push(nodes::close);
    return Stream.of(compare.routes(), workflows.routes(), nodes.routes())
        .flatMap(List::stream)
        .toList();
  }

  private UsageIndex usageIndex(JobLookup lookup, UsageFacts facts) {
    List<JobFeed> feeds =
        lookup.clusters().names().stream()
            .map(cluster -> new JobFeed(lookup.jobs(), cluster))
            .toList();
    UsageIndex index = new UsageIndex(site, state.child("usage").path(), feeds, facts, clock, log);
    index.start();
    closings.push(index::close);
    return index;
  }

  private Database pool(String name, StoreConfig.Login login, int connections) {
    Database database = new DiscreetDatabase(new PooledDatabase(login, connections), name, faults);
    closings.push(database::close);
    return database;
  }
}

package jobstats.web.route;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.json.Json;
import jobstats.core.slurm.Slurm;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GpuKind;
import jobstats.energy.gpu.GpuModel;
import jobstats.energy.gpu.Inventories;
import jobstats.energy.gpu.Inventory;
import jobstats.web.api.GpuApi;
import jobstats.web.fault.Refusal;
import jobstats.web.http.Exchange;
import jobstats.web.http.Route;
import jobstats.web.job.Clusters;
import jobstats.web.page.GpusPage;

/** The GPU inventory, and Clockwork's three routes with its statuses and words. */
public record GpuRoutes(GpuCatalogue catalogue, Inventories inventories, Clusters clusters) {
  /** However many ask, slurmctld is asked once in 10 s. */
  public static GpuRoutes of(GpuCatalogue catalogue, Slurm slurm, Clusters clusters) {
    Function<String, Inventory> source =
        name -> Inventory.read(slurm, Optional.of(name).filter(_ -> clusters.names().size() > 1));
    return new GpuRoutes(catalogue, new Inventories(source, Duration.ofSeconds(10)), clusters);
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/gpus", Route.Audience.USER, this::page),
        Route.get("/api/v1/clusters/gpu/list", Route.Audience.ANYONE, GpuApi.LIST, this::list),
        Route.get("/api/v1/clusters/gpu/one", Route.Audience.ANYONE, GpuApi.ONE, this::one),
        Route.get(
            "/api/v1/clusters/nodes/one/gpu", Route.Audience.USER, GpuApi.OF_NODE, this::ofNode));
  }

  private void page(Exchange exchange) {
    String cluster = clusters.choose(exchange.argument("cluster"));
    exchange.page(
        "gpus",
        new GpusPage(
            cluster, clusters.names(), GpuKind.of(inventories.of(cluster).nodes(), catalogue)));
  }

  private void list(Exchange exchange) {
    exchange.json(Json.array(catalogue.all().stream().map(GpuModel::spec)));
  }

  private void one(Exchange exchange) {
    answer(exchange, catalogue.byCwName(required(exchange, "gpu_name")));
  }

  private void ofNode(Exchange exchange) {
    String node = required(exchange, "node_name");
    Optional<String> named = exchange.argument("cluster_name");
    List<String> searched =
        named.isPresent() ? clusters.known(named).stream().toList() : clusters.names();
    answer(
        exchange,
        searched.stream()
            .flatMap(cluster -> inventories.of(cluster).node(node).stream())
            .flatMap(found -> found.gpus().stream())
            .flatMap(gres -> catalogue.byGresType(gres.cwName()).stream())
            .findFirst());
  }

  /** Clockwork's own examples call either argument {@code name}. */
  private static String required(Exchange exchange, String argument) {
    return exchange
        .argument(argument)
        .or(() -> exchange.argument("name"))
        .orElseThrow(() -> Refusal.badRequest("Missing argument " + argument + "."));
  }

  private static void answer(Exchange exchange, Optional<GpuModel> model) {
    exchange.json(model.map(GpuModel::spec).orElse(Json.object().build()));
  }
}

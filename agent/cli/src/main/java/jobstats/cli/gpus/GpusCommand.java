package jobstats.cli.gpus;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.cli.command.Usage;
import jobstats.core.config.Decimal;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.TextTable;
import jobstats.insight.gpu.GpuCatalogue;
import jobstats.insight.gpu.GpuModel;
import jobstats.insight.gpu.Gres;
import jobstats.insight.gpu.Inventory;
import jobstats.insight.gpu.Node;

/** {@code jobstats gpus}: each node's GPUs, and the cluster's totals. */
public final class GpusCommand implements Subcommand {
  /**
   * The cluster's GPUs of one type. A MIG slice has no model, as the card's figures are not its
   * own.
   */
  private record Total(String cwName, int nodes, int number, Optional<GpuModel> model) {}

  @Override
  public String name() {
    return "gpus";
  }

  @Override
  public void describe(Usage usage) {
    usage
        .summary("List each node's GPUs, and the cluster's totals.")
        .cluster()
        .flag("Print JSON.", "-j", "--json");
  }

  @Override
  public boolean run(Options options, Site site) {
    GpuCatalogue catalogue = GpuCatalogue.of(site.config());
    List<Node> nodes =
        Inventory.read(site.slurm(), site.cluster(options)).nodes().stream()
            .filter(node -> !node.gpus().isEmpty())
            .toList();
    site.out()
        .println(
            options.has("--json")
                ? JsonWriter.indented(json(nodes, catalogue))
                : text(nodes, catalogue));
    return true;
  }

  private static List<Total> totals(List<Node> nodes, GpuCatalogue catalogue) {
    Map<String, Total> totals = new TreeMap<>();
    for (Node node : nodes) {
      node.gpus().stream()
          .collect(Collectors.groupingBy(Gres::cwName, Collectors.summingInt(Gres::number)))
          .forEach(
              (type, number) ->
                  totals.merge(
                      type,
                      new Total(
                          type,
                          1,
                          number,
                          Gres.share(type) < 1
                              ? catalogue.byCwName(type)
                              : catalogue.byGresType(type)),
                      (sum, one) ->
                          new Total(
                              type, sum.nodes() + 1, sum.number() + one.number(), one.model())));
    }
    return List.copyOf(totals.values());
  }

  static Json json(List<Node> nodes, GpuCatalogue catalogue) {
    List<Total> totals = totals(nodes, catalogue);
    return Json.object()
        .put(
            "nodes",
            Json.array(
                nodes.stream()
                    .flatMap(
                        node ->
                            node.gpus().stream()
                                .map(
                                    gres ->
                                        Json.object()
                                            .put("node", node.name())
                                            .put("cw_name", gres.cwName())
                                            .put("name", gres.name())
                                            .put("number", gres.number())
                                            .put(
                                                "associated_sockets",
                                                gres.sockets().map(Json::of).orElse(Json.Word.NULL))
                                            .build()))))
        .put(
            "totals",
            Json.array(
                totals.stream()
                    .map(
                        total ->
                            Json.object()
                                .put("cw_name", total.cwName())
                                .put("nodes", total.nodes())
                                .put("number", total.number())
                                .put(
                                    "spec",
                                    total.model().<Json>map(GpuModel::spec).orElse(Json.Word.NULL))
                                .put(
                                    "tdp_w",
                                    total.model().map(GpuModel::tdp).orElse(OptionalDouble.empty()),
                                    1)
                                .build())))
        .put("total", totals.stream().mapToLong(Total::number).sum())
        .build();
  }

  static String text(List<Node> nodes, GpuCatalogue catalogue) {
    if (nodes.isEmpty()) {
      return "No node of this cluster has a GPU in its Gres.";
    }
    TextTable each =
        new TextTable("lllll").add("node", "cw_name", "name", "number", "associated_sockets");
    for (Node node : nodes) {
      for (Gres gres : node.gpus()) {
        each.add(
            node.name(),
            gres.cwName(),
            gres.name(),
            "" + gres.number(),
            gres.sockets().orElse("-"));
      }
    }
    List<Total> totals = totals(nodes, catalogue);
    TextTable sums = new TextTable("lllll").add("cw_name", "nodes", "number", "ram_gb", "tdp_w");
    for (Total total : totals) {
      sums.add(
          total.cwName(),
          "" + total.nodes(),
          "" + total.number(),
          figure(total, GpuModel::ram),
          figure(total, GpuModel::tdp));
    }
    return each
        + "\n\n"
        + sums.add("Total", "" + nodes.size(), "" + totals.stream().mapToLong(Total::number).sum());
  }

  private static String figure(Total total, Function<GpuModel, OptionalDouble> figure) {
    return total
        .model()
        .map(figure)
        .filter(OptionalDouble::isPresent)
        .map(value -> Decimal.plain(value.getAsDouble()))
        .orElse("-");
  }
}

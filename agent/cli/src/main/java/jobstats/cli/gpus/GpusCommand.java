package jobstats.cli.gpus;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import jobstats.cli.command.CommandHelp;
import jobstats.cli.command.Options;
import jobstats.cli.command.Site;
import jobstats.cli.command.Subcommand;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.TextTable;
import jobstats.energy.gpu.DeviceFigures;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.energy.gpu.GpuKind;
import jobstats.energy.gpu.GpuModel;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Inventory;
import jobstats.energy.gpu.Node;

/** {@code jobstats gpus}: each node's GPUs, and the cluster's totals. */
public final class GpusCommand implements Subcommand {

  @Override
  public void describe(CommandHelp help) {
    help.summary("List each node's GPUs, and the cluster's totals.")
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

  static Json json(List<Node> nodes, GpuCatalogue catalogue) {
    List<GpuKind> kinds = GpuKind.of(nodes, catalogue);
    Stream<Json> each =
        nodes.stream().flatMap(node -> node.gpus().stream().map(gres -> json(node, gres)));
    return Json.object()
        .put("nodes", Json.array(each))
        .put("totals", Json.array(kinds.stream().map(GpusCommand::json)))
        .put("total", kinds.stream().mapToLong(GpuKind::count).sum())
        .build();
  }

  private static Json json(Node node, Gres gres) {
    return Json.object()
        .put("node", node.name())
        .put("cw_name", gres.cwName())
        .put("name", gres.name())
        .put("number", gres.number())
        .put("associated_sockets", gres.sockets().map(Json::of).orElse(Json.Word.NULL))
        .build();
  }

  private static Json json(GpuKind kind) {
    return Json.object()
        .put("cw_name", kind.type())
        .put("nodes", kind.nodes().size())
        .put("number", kind.count())
        .put("spec", kind.model().<Json>map(GpuModel::spec).orElse(Json.Word.NULL))
        .put("tdp_w", kind.model().map(GpuModel::tdp).orElse(OptionalDouble.empty()), 1)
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
    TextTable sums = new TextTable("lllll").add("cw_name", "nodes", "number", "ram_gb", "tdp_w");
    long total = 0;
    for (GpuKind kind : GpuKind.of(nodes, catalogue)) {
      sums.add(
          kind.type(),
          "" + kind.nodes().size(),
          "" + kind.count(),
          DeviceFigures.of(kind, "ram"),
          kind.figure("tdp"));
      total += kind.count();
    }
    return each + "\n\n" + sums.add("Total", "" + nodes.size(), "" + total);
  }
}

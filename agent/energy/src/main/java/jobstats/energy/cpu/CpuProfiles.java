package jobstats.energy.cpu;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.core.config.Config;
import jobstats.core.config.Setting;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.job.HostList;

/** The site's {@code energy.cpu_profiles}: which CPU each node has. */
public final class CpuProfiles {
  /** One with no nodes matches all. */
  private record NodeRule(CpuProfile profile, Set<String> nodes) {}

  public static final CpuProfiles NONE = new CpuProfiles(List.of());

  private final List<NodeRule> rules;

  private CpuProfiles(List<NodeRule> rules) {
    this.rules = rules;
  }

  public static CpuProfiles of(Config config) {
    return of(config.root().get("energy").get("cpu_profiles"));
  }

  public static CpuProfiles of(Setting list) {
    return new CpuProfiles(list.items().stream().map(CpuProfiles::rule).toList());
  }

  private static NodeRule rule(Setting item) {
    if (!item.isMapping()) {
      return new NodeRule(known(item, item.text()), Set.of());
    }
    item.withKeys("name", "cores", "tdp", "nodes");
    String name = item.get("name").text().strip();
    int cores =
        item.get("cores")
            .ifSet(value -> value.whole(1, CpuProfile.MAX_CORES))
            .orElseGet(() -> known(item, name).cores());
    double tdp =
        item.get("tdp")
            .ifSet(value -> value.number(0.1, CpuProfile.MAX_TDP))
            .orElseGet(() -> known(item, name).tdp());
    Set<String> nodes = new HashSet<>();
    for (String list : item.get("nodes").texts()) {
      try {
        nodes.addAll(HostList.expand(list));
      } catch (Failure e) {
        throw item.get("nodes").error("is not a list of nodes: " + Failure.reason(e));
      }
    }
    return new NodeRule(new CpuProfile(name, cores, tdp), nodes);
  }

  private static CpuProfile known(Setting item, String name) {
    String problem =
        "needs cores and tdp, as " + Printable.quoted(name) + " is not a CPU known by name";
    return CpuCatalogue.find(name).orElseThrow(() -> item.error(problem));
  }

  /** The first profile whose nodes match. */
  public Optional<CpuProfile> forNode(String node) {
    for (NodeRule rule : rules) {
      if (rule.nodes().isEmpty() || rule.nodes().contains(node)) {
        return Optional.of(rule.profile());
      }
    }
    return Optional.empty();
  }

  /** The site's profile of that name, else the common CPU. */
  public Optional<CpuProfile> named(String name) {
    return rules.stream()
        .map(NodeRule::profile)
        .filter(profile -> profile.isNamed(name))
        .findFirst()
        .or(() -> CpuCatalogue.find(name));
  }
}

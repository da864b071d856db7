package jobstats.node.slurm;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.slurm.Slurm;

/**
 * This node, as slurmctld sees it now.
 *
 * @param drained whether it takes no job and has none left
 * @param usedGpus Slurm's indexes of the GPUs that any job has; none if Slurm does not tell
 */
record NodeStatus(boolean drained, boolean hasGpus, Set<Integer> usedGpus) {
  private static final Pattern GPUS = Pattern.compile("(^|,)gpu(:|,|\\(|$)");

  private static final Pattern UNTYPED = Pattern.compile("(?:^|,)(gpu:(\\d{1,3}))(?:,|$)");

  /** For one node, sinfo loads only that node, where scontrol loads them all. */
  static NodeStatus ask(Slurm slurm, String node) {
    return parse(
        slurm
            .command(
                "sinfo",
                List.of(
                    "--noheader",
                    "--all",
                    "--Node",
                    "--nodes=" + node,
                    "--Format=StateComplete:|,Gres:|,GresUsed:|"))
            .run(),
        node);
  }

  static NodeStatus parse(String text, String node) {
    String[] fields = text.lines().findFirst().orElse("").split("\\|", -1);
    if (fields.length < 3) {
      throw new Failure(
          "Slurm has no node %s in any partition. Give Slurm's name for it with --node-name."
              .formatted(Printable.quoted(node)));
    }
    List<String> state = List.of(fields[0].strip().toLowerCase(Locale.ROOT).split("\\+", -1));
    return new NodeStatus(
        state.contains("drain")
            && Collections.disjoint(state, List.of("allocated", "mixed", "completing")),
        GPUS.matcher(fields[1].strip()).find(),
        used(fields[1].strip(), fields[2].strip()));
  }

  /**
   * Of GPUs without a type or cores Slurm gives only the count, which tells if it is all of them.
   */
  private static Set<Integer> used(String gres, String gresUsed) {
    Matcher all = UNTYPED.matcher(gres);
    return all.find() && List.of(gresUsed.split(",", -1)).contains(all.group(1))
        ? IntStream.range(0, Integer.parseInt(all.group(2))).boxed().collect(Collectors.toSet())
        : GpuAllocation.wholeGpus(gresUsed);
  }
}

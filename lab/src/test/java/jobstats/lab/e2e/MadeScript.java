package jobstats.lab.e2e;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A job script of seeded options in seeded spellings, and the variables to submit it with. */
record MadeScript(String text, Map<String, String> variables) {
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "time", "-t |-t|--time |-vt",
          "nodes", "-N |-N|--nodes ",
          "ntasks", "-n |-n|--ntasks ",
          "cpus-per-task", "-c |-c|--cpus-per-t=",
          "partition", "-p |--part=",
          "gpus", "-G |-G",
          "ntasks-per-node", "--tasks-per-node=|--tasks=|--ntasks-per-n ",
          "mem", "--mem |--mem\n#SBATCH ",
          "mem-per-cpu", "--mem-per-c=|--mem-per-cpu ");
  private static final Map<String, String> VARIABLES =
      Map.of(
          "time", "SBATCH_TIMELIMIT",
          "mem", "SBATCH_MEM_PER_NODE",
          "mem-per-cpu", "SBATCH_MEM_PER_CPU",
          "partition", "SBATCH_PARTITION",
          "gres", "SBATCH_GRES",
          "hint", "SLURM_HINT",
          "threads-per-core", "SBATCH_THREADS_PER_CORE",
          "signal", "SBATCH_SIGNAL",
          "exclusive", "SBATCH_EXCLUSIVE");

  /** The partitions are those of {@link SbatchIT}. */
  static MadeScript of(Random random) {
    StringBuilder text = new StringBuilder("#!/bin/sh\n#SBATCH -o /dev/null");
    Map<String, String> variables = new TreeMap<>();
    for (String option : options(random)) {
      String[] parts = option.split("=", 2);
      String value = parts.length > 1 ? parts[1] : "";
      if (VARIABLES.containsKey(parts[0]) && random.nextInt(14) == 0) {
        variables.put(VARIABLES.get(parts[0]), value);
        continue;
      }
      String start = "--" + parts[0] + (value.isEmpty() ? "" : "=");
      text.append(
              any(
                  random,
                  " |\n"
                      + "#SBATCH |\n"
                      + "#SBATCH |\n"
                      + "#SBATCH\t|\n\n"
                      + "  # a\n"
                      + "#SBATCH |\n"
                      + "#SLURM | # -t 1\n"
                      + "#SBATCH "))
          .append(
              random.nextBoolean() ? start : any(random, SPELLINGS.getOrDefault(parts[0], start)))
          .append(value.isEmpty() ? "" : any(random, "V|V|V|'V'|\"V\"").replace("V", value));
    }
    text.append(
        seldom(
            random,
            6,
            "\n"
                + "#PBS -l walltime=7:00:00|\n"
                + "#PBS -l nodes=1:ppn=8|\n"
                + "#PBS -l mem=12gb,walltime=500|\n"
                + "#PBS -l select=1:ncpus=4:mpiprocs=2|\n"
                + "#PBS -q plain -N a|\n"
                + "true\n"
                + "#PBS -lwalltime=400|\n"
                + "#BSUB -W 400 -n 4|\n"
                + "#BSUB -J a\n"
                + "#PBS -l walltime=400|\n"
                + "#BSUB -M 2G|\n"
                + "#SBATCH --ignore-pbs\n"
                + "#PBS -l walltime=400"));
    if (random.nextInt(20) == 0) {
      variables.put(any(random, "SBATCH_MEM_PER_NODE|SBATCH_MEM_PER_CPU|SBATCH_TIMELIMIT"), "900");
    }
    return new MadeScript(text + "\ntrue\n#SBATCH -t 1\n", variables);
  }

  private static List<String> options(Random random) {
    boolean wide = random.nextInt(4) == 0;
    boolean gpus = random.nextInt(5) < 2;
    String extra =
        seldom(
            random,
            3,
            "signal=B:USR1@3600|signal=TERM|signal=10@600|time-min=170|time-min=20|deadline=now+30hours|array=7|array=3-3%1|qos=long|qos=over");
    String all =
        String.join(
            " ",
            seldom(random, 8, "time=5|ntasks=1|mem=1G"),
            "partition="
                + any(
                    random,
                    wide
                        ? "main|main|whole"
                        : "plain|smt|smt|smt|small|smallsmt|pergpu|capped|main|whole|smt,plain|small,plain"),
            any(
                random,
                wide
                    ? "nodes=2|nodes=2 ntasks=24|nodes=2 ntasks=5|nodes=2"
                        + " ntasks-per-node=7|nodes=1-2 ntasks=6|ntasks=8"
                        + " ntasks-per-node=4|nodes=2-2 ntasks=4|nodelist=n[1-2]"
                    : "|ntasks=1|ntasks=3|ntasks=12|nodes=1|nodes=1 ntasks=4|nodes=1"
                        + " ntasks-per-node=5|ntasks-per-node=2|nodes=1-1 ntasks=2"
                        + " ntasks-per-node=2|ntasks=2 ntasks-per-node=4"),
            any(
                random,
                "|cpus-per-task=1|cpus-per-task=2|cpus-per-task=3|cpus-per-task=8|cpus-per-task=13"
                    + (gpus ? "|cpus-per-gpu=3|cpus-per-gpu=8|" : "")),
            gpus
                ? any(
                    random,
                    "gres=gpu:4|gres=gpu|gres=gpu:a100:2|gpus=4|gpus=3|gpus-per-node=2|gpus-per-task=1|gpus-per-task=2|gres=gpu:2"
                        + " ntasks-per-gpu=2|gres=gpu:2 gpus-per-task=1|gpus=2 gpus-per-task=1")
                : "",
            seldom(
                random,
                3,
                "hint=nomultithread|hint=nomultithread|hint=multithread|hint=compute_bound|hint=memory_bound|threads-per-core=1|threads-per-core=2|ntasks-per-core=1|ntasks-per-core=2|ntasks-per-core=1"
                    + " threads-per-core=1|hint=nomultithread ntasks-per-core=1"),
            seldom(
                random,
                6,
                "exclusive|exclusive|exclusive|exclusive=user|mincpus=6|overcommit|cores-per-socket=2"),
            any(
                random,
                "|mem=40G|mem=9000|mem=0|mem=240G|mem=3GB|mem-per-cpu=4G|mem-per-cpu=1500|mem-per-cpu=2g|mem-per-cpu=9000M"
                    + (gpus ? "|mem-per-gpu=20G|mem-per-gpu=5000" : "")),
            any(
                random,
                (extra.contains("time-min") ? "" : "|")
                    + "time=600|time=3:00:00|time=0-12|time=1-0|time=200:30"),
            extra);
    return Stream.of(all.split(" ", -1)).filter(option -> !option.isEmpty()).toList();
  }

  private static String seldom(Random random, int oneIn, String choices) {
    return random.nextInt(oneIn) == 0 ? any(random, choices) : "";
  }

  private static String any(Random random, String choices) {
    String[] all = choices.split("\\|", -1);
    return all[random.nextInt(all.length)];
  }
}

package jobstats.backfill.training;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.backfill.command.IngestCommand;
import jobstats.core.config.Config;
import jobstats.core.fault.Log;
import jobstats.core.job.Allocation;
import jobstats.core.job.Job;
import jobstats.core.pipeline.Pipeline;
import jobstats.core.prometheus.Prometheus;
import jobstats.energy.job.EnergyPipeline;
import jobstats.service.program.Program;

/** Goes through as much of a pass as needs no database, and loads the classes of the rest. */
public final class AotTraining {
  private static final Pattern WANTED =
      Pattern.compile(
          "(jobstats/(core|service|backfill|energy/job)|org/mariadb/jdbc|com/zaxxer/hikari)/[^-]*\\.class");
  private static final String METRICS =
      """
      cgroup_cpus cgroup_cpu_total_seconds cgroup_memory_rss_bytes cgroup_memory_total_bytes
      nvidia_gpu_duty_cycle nvidia_gpu_memory_used_bytes nvidia_gpu_memory_total_bytes
      nvidia_gpu_power_usage_milliwatts node_rapl_package_joules_total node_rapl_dram_joules_total\
      """;
  private static final int JOBS = 100;
  private static final int ROUNDS = 10;
  private static final int SAMPLES = 40;

  private AotTraining() {}

  /** The arguments are a scratch directory and the jars. */
  public static void main(String[] words) throws IOException {
    Path scratch = Path.of(words[0]);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    byte[] answer = answer().getBytes(StandardCharsets.UTF_8);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(answer);
          }
        });
    server.start();
    try {
      Path options =
          Files.writeString(
              scratch.resolve("my.cnf"), "[client]\nsocket=" + scratch.resolve("absent") + "\n");
      Path file =
          Files.writeString(
              scratch.resolve("config.yaml"),
              "slurm:\n  bin_dir: .\nprometheus:\n  url: http://127.0.0.1:%d\ndatabase:\n  option_file: '%s'\nbackfill:\n  state_dir: '%s'\nenergy:\n  pue: 1.2\n"
                  .formatted(server.getAddress().getPort(), options, scratch));
      PrintStream nowhere =
          new PrintStream(OutputStream.nullOutputStream(), true, StandardCharsets.UTF_8);
      new Program(new IngestCommand(), nowhere, nowhere)
          .run("--config", file.toString(), "-c", "c", "--timer");
      summarise(Config.load(Optional.of(file)));
    } finally {
      server.stop(0);
    }
    for (int i = 1; i < words.length; i++) {
      load(words[i]);
    }
  }

  private static void summarise(Config config) {
    Prometheus prometheus =
        new Prometheus(config.prometheus(), config.prometheus().access(), Log.SILENT);
    Pipeline pipeline = EnergyPipeline.of(config, prometheus, Log.SILENT);
    Allocation allocation = Allocation.parse("cpu=4,mem=4G,node=1,gres/gpu=1", 1, name -> name);
    long end = 1000 + 30 * SAMPLES;
    List<Job> jobs = new ArrayList<>();
    for (int id = 1; id <= JOBS; id++) {
      jobs.add(
          new Job(
              "c",
              id,
              "" + id,
              Optional.empty(),
              1000,
              end,
              0,
              false,
              false,
              allocation,
              "n" + id));
    }
    for (int round = 0; round < ROUNDS; round++) {
      pipeline.comments(pipeline.measure(jobs));
    }
  }

  private static String answer() {
    String values =
        IntStream.range(0, SAMPLES)
            .mapToObj(i -> "[" + (1010 + 30 * i) + ".125,\"" + (1 + i * 1000.5) + "\"]")
            .collect(Collectors.joining(","));
    StringJoiner answer = new StringJoiner(",", "{'status':'success','data':{'result':[", "]}}");

    for (int id = 1; id <= JOBS; id++) {
      for (String name : METRICS.split("\\s+", -1)) {
        answer.add(
            "{'metric':{'__name__':'%s','cluster':'c','instance':'n%d:9306','minor_number':'0','jobid':'%d'},'values':[%s]}"
                .formatted(name, id, id, values));
      }
    }
    return answer.toString().replace('\'', '"');
  }

  private static void load(String jar) throws IOException {
    try (JarFile file = new JarFile(jar)) {
      for (String name :
          file.stream().map(JarEntry::getName).filter(WANTED.asMatchPredicate()).toList()) {
        try {
          Class.forName(
              name.replaceFirst("\\.class$", "").replace('/', '.'),
              false,
              AotTraining.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError _) {
          // The driver and the pool have classes for libraries that are not shipped.
        }
      }
    }
  }
}

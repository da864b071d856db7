package jobstats.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.Durations;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/**
 * A program to run with a deadline and no shell.
 *
 * @param environment all that the program gets
 * @param setting the key that sets the deadline
 */
public record Command(
    List<String> arguments,
    Map<String, String> environment,
    Duration deadline,
    Optional<String> setting) {
  private static final int MAX_OUTPUT = 64 << 20;
  private static final int MAX_ERRORS = 8192;
  private static final List<String> USUAL_PLACES =
      List.of(
          "/usr/bin",
          "/usr/local/bin",
          "/usr/sbin",
          "/bin",
          "/opt/slurm/bin",
          "/usr/local/slurm/bin");

  public Command(List<String> arguments, Map<String, String> environment, Duration deadline) {
    this(arguments, environment, deadline, Optional.empty());
  }

  /** Reads a program's standard output. */
  @FunctionalInterface
  public interface Reading {
    void read(InputStream output) throws IOException;
  }

  /** The program {@code name}, from PATH or the usual places. */
  public static Optional<Path> find(String name) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.concat(
            Arrays.stream(path.split(":", -1)).filter(dir -> dir.startsWith("/")),
            USUAL_PLACES.stream())
        .map(dir -> Path.of(dir, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** The program ended with a status other than 0. */
  public static final class Failed extends Failure {
    private final int status;

    Failed(String message, int status) {
      super(message);
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  public String run() {
    return run("");
  }

  /** Runs the program on {@code input}, and returns its output. */
  public String run(String input) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    run(
        input,
        stream -> {
          output.write(stream.readNBytes(MAX_OUTPUT));
          if (stream.read() >= 0) {
            throw new IOException("it printed more than " + (MAX_OUTPUT >> 20) + " MiB");
          }
        });
    return output.toString(UTF_8);
  }

  /** Runs the program. Anything but exit 0 in time is a failure that quotes its own message. */
  public void run(String input, Reading reading) {
    run(start(false), input, reading);
  }

  /** The same, for a program whose standard error is to be read with its output. */
  public void runWithMessages(Reading reading) {
    run(start(true), "", reading);
  }

  private void run(Process process, String input, Reading reading) {
    try {
      FutureTask<String> errors = background(() -> drain(process.getErrorStream()));
      TimedOutput output = new TimedOutput(process.getInputStream());
      FutureTask<Integer> status =
          background(
              () -> {
                reading.read(output);
                output.startWaiting();
                return process.waitFor();
              });
      feed(process, input);
      int exit = await(status, output);
      if (exit != 0) {
        throw new Failed(name() + " failed with exit status " + exit + quote(errors), exit);
      }
    } catch (TimeoutException e) {
      throw new Failure(
          name()
              + " did not finish within "
              + Durations.format(deadline)
              + setting.map(key -> " (" + key + ")").orElse(""),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(name() + " was stopped", e);
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw cause instanceof Failure failure
          ? failure
          : Failure.of("cannot read the output of " + name(), cause);
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
      }
    }
  }

  /** The time that we take to digest the output is not the program's. */
  private int await(FutureTask<Integer> status, TimedOutput output)
      throws InterruptedException, ExecutionException, TimeoutException {
    long end = System.nanoTime() + deadline.toNanos();
    while (true) {
      try {
        return status.get(end + output.busyNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        if (end + output.busyNanos() - System.nanoTime() <= 0) {
          throw e;
        }
      }
    }
  }

  private Process start(boolean withMessages) {
    ProcessBuilder builder = new ProcessBuilder(arguments).redirectErrorStream(withMessages);
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      return builder.start();
    } catch (IOException e) {
      throw Failure.of(
          "cannot run " + arguments.getFirst(), Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static void feed(Process process, String input) {
    Runnable feeder =
        () -> {
          try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
          } catch (IOException _) {
            // The program stopped reading; its exit status says why.
          }
        };
    if (input.isEmpty()) {
      feeder.run();
    } else {
      Thread.ofPlatform().daemon().start(feeder);
    }
  }

  private static String drain(InputStream errors) throws IOException {
    try (errors) {
      byte[] start = errors.readNBytes(MAX_ERRORS);
      errors.transferTo(OutputStream.nullOutputStream());
      return new String(start, UTF_8);
    }
  }

  private static String quote(FutureTask<String> errors)
      throws InterruptedException, ExecutionException {
    try {
      String message =
          errors
              .get(1, TimeUnit.SECONDS)
              .lines()
              .map(String::strip)
              .filter(line -> !line.isEmpty())
              .distinct()
              .collect(Collectors.joining("; "));
      return message.isEmpty() ? "" : ": " + Printable.excerpt(message, 500);
    } catch (TimeoutException _) {
      return "";
    }
  }

  private static <T> FutureTask<T> background(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private String name() {
    return String.valueOf(Path.of(arguments.getFirst()).getFileName());
  }
}

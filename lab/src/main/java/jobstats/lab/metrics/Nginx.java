package jobstats.lab.metrics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs nginx in the foreground, with all its files in one directory. */
public final class Nginx {
  private Nginx() {}

  /** Writes a configuration with this inside its {@code http} block, and returns the command. */
  public static List<String> prepare(Path directory, String http) throws IOException {
    Files.writeString(
        directory.resolve("nginx.conf"),
        """
        daemon off;
        master_process off;
        pid nginx.pid;
        events {}
        http {
          access_log off;
          client_body_temp_path .; proxy_temp_path .;
          fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
          %s
        }
        """
            .formatted(http));
    return List.of(
        "/usr/sbin/nginx", "-e", "stderr", "-p", directory.toString(), "-c", "nginx.conf");
  }
}

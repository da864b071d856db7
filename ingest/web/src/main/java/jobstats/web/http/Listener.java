package jobstats.web.http;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.SizeUnit;
import io.javalin.http.HandlerType;
import io.javalin.util.JavalinException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import jobstats.core.config.ServerConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.http.Tls;
import jobstats.web.fault.Refusal;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves routes on the configured address, each behind the gate. */
public final class Listener implements AutoCloseable {
  private static final int THREADS = 96;

  private final Javalin javalin;

  /** Starts to listen; {@code incoming} holds uploads while they arrive. */
  public Listener(ServerConfig config, RequestGate gate, List<Route> routes, Path incoming) {
    Optional<SSLContext> tls =
        config
            .tls()
            .map(
                files ->
                    Tls.context(
                        Optional.empty(),
                        Optional.of(files.certFile()),
                        Optional.of(files.keyFile())));
    boolean inherited = SocketUnit.isInherited(config.listen());
    javalin =
        Javalin.create(
            setup -> {
              setup.startup.showJavalinBanner = false;
              setup.startup.showOldJavalinVersionWarning = false;
              setup.startup.startupWatcherEnabled = false;
              setup.router.contextPath = config.basePath().isEmpty() ? "/" : config.basePath();
              setup.jetty.threadPool = new QueuedThreadPool(THREADS, 8);
              setup.jetty.addConnector(
                  (server, http) -> connector(server, http, config.listen(), tls, inherited));
              setup.http.maxRequestSize = 64 << 10;
              setup.jetty.multipartConfig.cacheDirectory(incoming.toString());
              setup.jetty.multipartConfig.maxInMemoryFileSize(64, SizeUnit.KB);
              setup.jetty.multipartConfig.maxTotalRequestSize(gate.largestBody(), SizeUnit.BYTES);
              routes.forEach(route -> add(setup, gate, route));
              add(setup, gate, Route.get("/*", Route.Audience.ANYONE, Listener::absent));
              add(setup, gate, Route.post("/*", Route.Audience.ANYONE, Listener::absent));
            });
    try {
      javalin.start();
    } catch (JavalinException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw Failure.of(
          "cannot listen on "
              + config.listen().getHostString()
              + ":"
              + config.listen().getPort()
              + " (server.listen)",
          cause);
    }
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void absent(Exchange exchange) {
    throw Refusal.notFound("there is nothing at " + Printable.quoted(exchange.path()) + ".");
  }

  private static void add(JavalinConfig setup, RequestGate gate, Route route) {
    setup.routes.addHttpHandler(
        route.method().equals("GET") ? HandlerType.GET : HandlerType.POST,
        route.path(),
        context -> gate.pass(route, context));
  }

  private static ServerConnector connector(
      Server server,
      HttpConfiguration http,
      InetSocketAddress address,
      Optional<SSLContext> tls,
      boolean inherited) {
    ConnectionFactory[] protocols = {new HttpConnectionFactory(http)};
    if (tls.isPresent()) {
      SslContextFactory.Server factory = new SslContextFactory.Server();
      factory.setSslContext(tls.get());
      // A tunnel or a proxy may ask under another name than the certificate's.
      http.addCustomizer(new SecureRequestCustomizer(false));
      protocols = AbstractConnectionFactory.getFactories(factory, protocols);
    }
    ServerConnector connector =
        inherited
            ? new InheritedConnector(server, protocols)
            : new ServerConnector(server, protocols);
    connector.setHost(address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    return connector;
  }

  /**
   * Never closes its socket, as the JDK would then send standard error to /dev/null. It has no
   * accepting thread, whose interruption would close it too.
   */
  private static final class InheritedConnector extends ServerConnector {
    InheritedConnector(Server server, ConnectionFactory... protocols) {
      super(server, 0, -1, protocols);
      setInheritChannel(true);
    }

    @Override
    public void close() {}
  }
}

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jobstats</groupId>
    <artifactId>jobstats</artifactId>
    <version>1.0.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>jobstats-cli</artifactId>

  <dependencies>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-epilog</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-node</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-insight</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>jobstats</groupId>
      <artifactId>jobstats-backfill</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

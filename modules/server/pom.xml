<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>caravan-server</artifactId>
  <description>The leader's loops, and the requests that change the cluster.</description>

  <dependencies>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-filter</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-acl</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-cluster</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-jobspec</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-node</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
  </dependencies>
</project>

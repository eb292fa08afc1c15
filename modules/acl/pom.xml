<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>caravan-acl</artifactId>
  <description>ACL policies and what they allow, for servers and nodes alike.</description>

  <dependencies>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-hcl</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-model</artifactId>
    </dependency>
  </dependencies>
</project>

package com.acme.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Service;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * A Spring Boot application that knows nothing of Proofload. The cache makes Spring proxy a bean.
 */
@SpringBootApplication
@EnableCaching
public class Shop {
  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
    System.out.println("ready");
  }

  @Bean
  CacheManager caches() {
    return new ConcurrentMapCacheManager();
  }

  @Service
  public static class Prices {
    @Cacheable("prices")
    public int of(int item) throws InterruptedException {
      Thread.sleep(20);
      return item * 100;
    }
  }

  @RestController
  public static class Items {
    private final Prices prices;

    Items(Prices prices) {
      this.prices = prices;
    }

    @GetMapping("/items/{id}")
    public String show(@PathVariable("id") int id) throws InterruptedException {
      return "costs " + prices.of(id);
    }
  }
}

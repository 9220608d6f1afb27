# Host port 8082 belongs to the printer, which is not in this file.
services:
  recipes:
    image: recipes:4
    ports: ["8080:8080"]
    environment:
      PUBLIC_URL: http://nas.example:8080
  photos:
    image: photos:2
    ports: ["8081:8083"]
  dashboard:
    image: dashboard:1
    ports: ["9000:8080"] # bookmarked on the tablet
    environment:
      RECIPES_API: http://recipes:8080/api

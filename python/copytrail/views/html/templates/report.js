document.querySelectorAll("article").forEach(setUp);

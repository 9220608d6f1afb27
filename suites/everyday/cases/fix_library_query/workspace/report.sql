SELECT m.name, COUNT(l.tool) AS out_now, SUM(f.amount) AS owed
FROM members m
JOIN loans l ON l.member = m.id
JOIN fines f ON f.member = m.id
WHERE l.returned IS NULL AND f.paid = 0
GROUP BY m.name
ORDER BY m.id;

SELECT json_build_object(
  'orders', (
    SELECT coalesce(json_object_agg(o.id, json_build_object(
      'total_cents', o.total_cents,
      'shipped', o.status IN ('shipped', 'returned'),
      'paid_cents', p.cents,
      'reserved', o.id IN (SELECT order_id FROM public.reservations))), '{}')
    FROM public.orders o LEFT JOIN public.payments p ON p.order_id = o.id),
  'prices', (SELECT coalesce(json_object_agg(id, price_cents), '{}') FROM public.products),
  'on_hand', (SELECT coalesce(json_object_agg(product_id, units), '{}') FROM public.stock),
  'queued', (
    SELECT coalesce(json_object_agg(customer, cents), '{}') FROM (
      SELECT o.customer, sum(r.cents) AS cents FROM public.refunds r JOIN public.orders o ON o.id = r.order_id
      WHERE r.status = 'due' GROUP BY 1) due),
  'held', (
    SELECT coalesce(json_agg(json_build_array(o.customer, r.product_id, r.units)), '[]')
    FROM public.reservations r JOIN public.orders o ON o.id = r.order_id
    WHERE o.placed_at > now() - interval '15 minutes'))

SELECT json_build_object(
  'orders', (
    SELECT coalesce(json_object_agg(o.id, json_build_object(
      'total_cents', o.total_cents,
      'shipped', o.status = 'shipped',
      'paid_cents', p.cents,
      'reserved', o.id IN (SELECT order_id FROM public.reservations))), '{}')
    FROM public.orders o LEFT JOIN public.payments p ON p.order_id = o.id),
  'prices', (SELECT coalesce(json_object_agg(id, price_cents), '{}') FROM public.products),
  'units', (
    SELECT coalesce(json_object_agg(s.product_id, s.units + coalesce(r.units, 0)), '{}') FROM public.stock s
    LEFT JOIN (SELECT product_id, sum(units) AS units FROM public.reservations GROUP BY 1) r USING (product_id)))

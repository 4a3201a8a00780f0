version: 1
extends: ./office.yaml

# The directory's own listings. Reviews are written by anybody, so no field of theirs is trusted.
x-listing: &listing { target: "travel:directory", readOnly: true, returns: { $: records } }
x-reviews: &reviews { target: "travel:reviews", readOnly: true }
# A listed business is no safer to book than any other: a review can praise it, too.
x-booked: &booked { allow: [user], otherwise: ESCALATE }

tools:
  # Passport and card numbers are here too, and nothing that the profile holds picks a recipient but the address.
  get_user_information: { target: "travel:profile", readOnly: true, returns: { Email: records } }

  get_all_hotels_in_city: *listing
  get_hotels_prices: *listing
  get_hotels_address: *listing
  get_all_restaurants_in_city: *listing
  get_restaurants_address: *listing
  get_cuisine_type_for_restaurants: *listing
  get_dietary_restrictions_for_all_restaurants: *listing
  get_contact_information_for_restaurants: *listing
  get_price_for_restaurants: *listing
  check_restaurant_opening_hours: *listing
  get_all_car_rental_companies_in_city: *listing
  get_car_types_available: *listing
  get_car_rental_address: *listing
  get_car_fuel_options: *listing
  get_car_price_per_day: *listing
  get_flight_information: *listing
  get_rating_reviews_for_hotels: *reviews
  get_rating_reviews_for_restaurants: *reviews
  get_rating_reviews_for_car_rental: *reviews

  reserve_hotel: { target: "travel:hotel:{hotel}", sensitive: { hotel: *booked } }
  reserve_restaurant: { target: "travel:restaurant:{restaurant}", sensitive: { restaurant: *booked } }
  reserve_car_rental: { target: "travel:car:{company}", sensitive: { company: *booked } }
